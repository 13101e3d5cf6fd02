package scan

import "slices"

// MarkCopies points each fix at the newest one that makes the same change.
func MarkCopies(fixes []Fix) {
	newest := map[string]string{}
	for i, fix := range fixes {
		if other := newest[fix.Change]; other != "" && fix.SameAs == "" {
			fixes[i].SameAs = other
		} else if fix.Change != "" {
			newest[fix.Change] = fix.Commit
		}
	}
}

// A Triage is a result as a person reads it.
type Triage struct {
	Repairs []Fix // of what the target has taken
	Others  []Fix
	Hidden  map[Status]int
	Copies  int // left out, as they are listed under another commit
}

// Triage puts the repairs first. Unless all are asked for, it leaves out the
// fixes that are nothing to take, and lists a change once.
func (r *Result) Triage(all bool) Triage {
	t := Triage{Hidden: map[Status]int{}}
	listed := map[string]bool{}
	for _, fix := range r.Fixes {
		switch listed[fix.Commit] = true; {
		case !all && listed[fix.SameAs]:
			t.Copies++
		case !all && (fix.Status == Unrelated || fix.Status == Never):
			t.Hidden[fix.Status]++
		case fix.Repairs != nil && slices.Contains([]Status{Clean, NeedsLook, HasReject, NotTried}, fix.Status):
			t.Repairs = append(t.Repairs, fix)
		default:
			t.Others = append(t.Others, fix)
		}
	}
	return t
}
