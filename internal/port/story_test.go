package port_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

// A story tells four versions of each file at once: upstream's before and after
// the fix, and the target's before and after the port. A mark in the first
// column says which of them have the line:
//
//	   all
//	-  removed by the fix, and by the port
//	+  added by the fix, and by the port
//	U  only upstream has it
//	T  only the target has it
//	<  removed by the fix, and the target never had it
//	>  added by the fix, but not by the port
//	~  removed by the fix, but not by the port
//	*  added by the fix, and the target had it already
//	=  added by the port alone
//	x  removed by the port alone
//	&  upstream has it throughout, and the port adds it
//	%  upstream has it throughout, and the port removes it
type story map[string]string

// The marks of the lines in each version.
const (
	inOld    = " -U<~&%"
	inFixed  = " +U>*&%"
	inTarget = " -T~*x%"
	inResult = " +T~*=&"
)

func (s story) version(marks string) tree.Map {
	files := tree.Map{}
	for path, source := range s {
		var data strings.Builder
		for line := range strings.Lines(strings.TrimPrefix(source, "\n")) {
			switch {
			case line == "\n":
				data.WriteString(line)
			case !strings.ContainsAny(line[:1], inOld+inFixed+inTarget+inResult):
				panic("no mark on " + line)
			case strings.Contains(marks, line[:1]):
				data.WriteString(line[1:])
			}
		}
		if strings.TrimSpace(data.String()) != "" {
			files[path] = tree.File{Data: data.String(), Mode: patch.Regular}
		}
	}
	return files
}

// remarked returns the story with other marks, given as old, new, old, new and
// so on. An empty new mark drops the line.
func (s story) remarked(pairs ...string) story {
	out := story{}
	for path, source := range s {
		for line := range strings.Lines(source) {
			if i := slices.Index(pairs, line[:1]); i < 0 || i%2 == 1 {
				out[path] += line
			} else if pairs[i+1] != "" {
				out[path] += pairs[i+1] + line[1:]
			}
		}
	}
	return out
}

// request gives the port upstream's tree, or else only a bare diff.
func (s story) request(withUpstream bool) port.Request {
	old, fixed, fix := s.version(inOld), s.version(inFixed), &patch.Patch{}
	for _, path := range slices.Sorted(maps.Keys(fixed)) {
		var before *patch.Version
		if file, ok := old[path]; ok {
			before = &patch.Version{Path: path, Data: file.Data}
		}
		if file := patch.Diff(before, &patch.Version{Path: path, Data: fixed[path].Data}); file != nil {
			if fix.Files = append(fix.Files, file); !withUpstream {
				file.Whole, file.OldID, file.NewID = nil, "", ""
			}
		}
	}
	request := port.Request{Patches: []*patch.Patch{fix}, Rules: general, Tree: s.version(inTarget)}
	if withUpstream {
		request.Upstream = func(*patch.Patch) tree.Tree { return fixed }
	}
	return request
}

// A verdict is what a port must say. The zero value is a clean port.
type verdict struct {
	look    note.Kind // of the only look
	at      string    // part of the line of the result that the look names
	says    string    // part of the look's text, or else of a reject's reason
	rejects int
}

// expect ports the story, and checks the resulting tree and the verdict.
func (s story) expect(t *testing.T, withUpstream bool, want verdict) {
	t.Helper()
	s.expectOf(t, s.request(withUpstream), want)
}

func (s story) expectOf(t *testing.T, request port.Request, want verdict) {
	t.Helper()
	plan := must(port.Port(request))
	got := s.version(inTarget)
	for _, change := range plan.Changes {
		if delete(got, change.Path); change.After != nil {
			got[change.Path] = *change.After
		}
	}
	result := s.version(inResult)
	for path := range s {
		if got[path].Data != result[path].Data {
			t.Errorf("%s is not as expected:\n%s", path, difference(result[path].Data, got[path].Data))
		}
	}
	if fault := want.fault(plan, got); fault != "" {
		t.Errorf("%s:\n%s", fault, printed(request, plan))
	}
}

func (v verdict) fault(plan *port.Plan, files tree.Map) string {
	if n := plan.Count(port.Rejected); n != v.rejects {
		return fmt.Sprintf("%d rejects, want %d", n, v.rejects)
	}
	looks, said := 0, ""
	for _, result := range plan.Results {
		if result.Outcome == port.Rejected && v.look == "" {
			said += result.Reason + "\n"
		}
		for _, look := range result.Warnings {
			lines := strings.Split(files[result.Path].Data, "\n")
			if looks++; looks > 1 || look.Kind != v.look {
				return fmt.Sprintf("an unexpected look of kind %q", look.Kind)
			}
			if look.Line < 1 || look.Line > len(lines) || !strings.Contains(lines[look.Line-1], v.at) {
				return fmt.Sprintf("the look is at line %d, not at %q", look.Line, v.at)
			}
			said += look.Text
		}
	}
	if v.look != "" && looks == 0 {
		return fmt.Sprintf("no look of kind %q", v.look)
	}
	if !strings.Contains(said, v.says) {
		return fmt.Sprintf("nothing says %q", v.says)
	}
	return ""
}

// eachWay runs a test with upstream's tree, and with a bare diff.
func eachWay(t *testing.T, name string, test func(t *testing.T, withUpstream bool)) {
	t.Helper()
	t.Run(name+"/upstream", func(t *testing.T) { test(t, true) })
	t.Run(name+"/bare diff", func(t *testing.T) { test(t, false) })
}

// A storyCase is a story and its verdict.
type storyCase struct {
	name  string
	files story
	want  verdict
}

func runStories(t *testing.T, cases []storyCase) {
	t.Helper()
	for _, c := range cases {
		eachWay(t, c.name, func(t *testing.T, withUpstream bool) { c.files.expect(t, withUpstream, c.want) })
	}
}
