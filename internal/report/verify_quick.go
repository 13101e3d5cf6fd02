package report

import (
	"fmt"
	"strings"

	"backport/internal/compile"
)

// errorsPerHunk is how many are printed for one hunk. The rest mostly follow from those.
const errorsPerHunk = 5

// Compiled prints the errors that a port brought, under their hunks; the files that
// were not checked; and a verdict.
func (t *Terminal) Compiled(r *compile.Report) {
	var hunks []*compile.Hunk
	errors := map[*compile.Hunk][]compile.Error{}
	for _, e := range r.Errors {
		if errors[e.Hunk] == nil {
			hunks = append(hunks, e.Hunk)
		}
		errors[e.Hunk] = append(errors[e.Hunk], e)
	}
	for _, hunk := range hunks {
		t.Line("")
		t.compilerErrors(hunk, errors[hunk])
	}
	t.Line("")
	for _, file := range r.Unchecked {
		t.Line("%s  %s  %s", styled{yellow, "unchecked"}, styled{bold, file.Path}, clip(file.Reason))
	}
	if r.UsersLeft > 0 {
		t.Line("%s  %s that may use a changed declaration", styled{yellow, "unchecked"}, count(r.UsersLeft, "other file"))
	}
	by := strings.Join(r.Compilers, " and ")
	switch {
	case len(r.Errors) > 0:
		t.Line("%s: the port brings %s.", styled{red, "Does not compile"}, count(len(r.Errors), "error"))
	case len(r.Checked) == 0 || by == "":
		t.Line("%s: no compiler had anything of the port to vouch for.", styled{yellow, "Not checked"})
	case len(r.Unchecked) > 0 || r.UsersLeft > 0:
		t.Line("%s: %s found no new error in %s.", styled{yellow, "Partly checked"}, by, r.Summary())
	default:
		t.Line("%s: %s found no new error in %s.", styled{green, "Verified"}, by, r.Summary())
	}
}

func (t *Terminal) compilerErrors(hunk *compile.Hunk, errors []compile.Error) {
	switch {
	case hunk == nil:
		t.Line("%s", styled{bold, "at no hunk in particular"})
	case hunk.Number == 0:
		t.Line("%s  the whole file", styled{bold, hunk.Path})
	default:
		t.Line("%s  hunk %d of %d", styled{bold, location(hunk.Path, hunk.Line)}, hunk.Number, hunk.Of)
	}
	for _, e := range errors[:min(len(errors), errorsPerHunk)] {
		place := location(e.Path, e.Line) + ": "
		if e.Path == "" {
			place = ""
		} else if hunk != nil && hunk.Path == e.Path {
			place = fmt.Sprintf("line %d: ", e.Line)
		}
		if t.Line("  %s%s", styled{red, place}, clip(e.Message)); e.Source != "" {
			t.Line("    %s", clip(e.Source))
		}
	}
	if more := len(errors) - errorsPerHunk; more > 0 {
		t.Line("  and %s; --json lists all", count(more, "more error"))
	}
}
