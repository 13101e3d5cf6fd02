package verify

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// members returns the tree's live processes: those in its session, those with
// its mark, as a daemon still has, and the descendants of either.
func (t *processTree) members() []int {
	// The fields of /proc/PID/stat, counted from the one after the name.
	const state, parent, session, started = 0, 1, 3, 19
	entries, err := os.ReadDir("/proc")
	if err != nil || len(entries) == 0 {
		return []int{-t.leader}
	}
	var members []int
	children, starts := map[int][]int{}, map[int]string{}
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may have ended
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= started || fields[state] == "Z" {
			continue
		}
		starts[id] = fields[started]
		if fields[session] == strconv.Itoa(t.leader) || t.known[id] == starts[id] || t.marks(entry.Name()) {
			members = append(members, id)
		} else {
			parentID, _ := strconv.Atoi(fields[parent])
			children[parentID] = append(children[parentID], id)
		}
	}
	for i := 0; i < len(members); i++ {
		t.known[members[i]] = starts[members[i]]
		members = append(members, children[members[i]]...)
	}
	return members
}

func (t *processTree) marks(id string) bool {
	environment, _ := os.ReadFile("/proc/" + id + "/environ") // another user's is not ours
	return bytes.Contains(environment, []byte(t.mark))
}
