package replay

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"backport/internal/history"
)

// A Case is an upstream fix and the maintainers' backport of it.
type Case struct {
	Name     string    `json:"name"`
	Fix      string    `json:"fix"`
	Backport string    `json:"backport"`
	Time     time.Time `json:"-"` // when the backport was committed
	Line     int       `json:"-"` // in the list of cases; 0 if it was not read
}

// ParseCases reads a list of cases. Each line has a name, the upstream commit
// and the backport, parted by white space; further columns, empty lines and
// lines that start with "#" are ignored.
func ParseCases(name, list string) ([]Case, error) {
	var cases []Case
	for i, line := range strings.Split(list, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fields) < 3 {
			return nil, fmt.Errorf("%s:%d: a case needs a name, an upstream commit and a backport", name, i+1)
		}
		cases = append(cases, Case{Name: fields[0], Fix: fields[1], Backport: fields[2], Line: i + 1})
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s lists no case", name)
	}
	return cases, nil
}

// CasesOf returns the pairs that are backports beyond doubt: no forward port,
// none for which several fixes fit, and no fix that was ported in several commits.
func CasesOf(pairs []history.Pair) []Case {
	backports := map[string]int{}
	for _, pair := range pairs {
		backports[pair.Fix.Hash]++
	}
	var cases []Case
	for _, pair := range pairs {
		if pair.Direction() != history.TargetFirst && len(pair.Others) == 0 && backports[pair.Fix.Hash] == 1 && len(pair.Backport.Parents) > 0 {
			names := slices.Concat(history.BugIDs(pair.Backport.Message()), []string{pair.Backport.Hash[:10]})
			cases = append(cases, Case{Name: names[0], Fix: pair.Fix.Hash, Backport: pair.Backport.Hash, Time: pair.Backport.Time})
		}
	}
	return cases
}
