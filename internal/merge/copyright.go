package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// noticeReach is how far into a file copyright notices are looked for.
const noticeReach = 200

// mergeCopyright brings the years of the target's notices up to upstream's,
// and adds new holders' notices after them.
func mergeCopyright(c *clash) *resolution {
	var removed, added []lang.Copyright
	for _, edit := range c.changes {
		if !readNotices(c.hunk.Before, edit.Old, &removed) || !readNotices(c.hunk.After, edit.New, &added) {
			return nil
		}
	}
	if len(added) == 0 || c.untouched() && (len(removed) > 0 || c.findNotice(added[0]) == unpaired) {
		return nil
	}
	for _, old := range removed {
		sameWords := func(n lang.Copyright) bool {
			return sameTrimmed(n.Before, old.Before) && sameTrimmed(n.After, old.After)
		}
		if !slices.ContainsFunc(added, sameWords) {
			return nil // more than years change
		}
	}
	r, previous := &resolution{}, c.findNotice(lang.Copyright{})
	for _, notice := range added {
		line := c.findNotice(notice)
		known := slices.ContainsFunc(removed, func(old lang.Copyright) bool { return old.Holder() == notice.Holder() })
		n := note.Note{Kind: note.Copyright, Text: "copyright years merged"}
		switch {
		case line != unpaired:
			ours, _ := lang.ParseCopyright(c.target.Lines[line])
			r.add(c.write(text.One(line), []string{extendYears(ours, notice).String()}, n))
			previous = max(previous, line)
		case known:
			n.Text = "the target has no notice of this holder to update"
			r.notes = append(r.notes, n)
		case previous == unpaired:
			return nil
		default:
			n.Text = "copyright notice added after the target's"
			r.add(c.write(text.Point(previous+1), []string{notice.String()}, n))
		}
	}
	return r
}

// readNotices appends the notices on some lines, and reports whether every line is one.
func readNotices(f *lang.File, lines text.Span, notices *[]lang.Copyright) bool {
	for i := lines.Start; i < lines.End; i++ {
		notice, ok := f.Notice(i)
		if !ok {
			return false
		}
		*notices = append(*notices, notice)
	}
	return true
}

// findNotice returns the target's line with the same holder's notice: the one
// at the clash, or else the first. For the zero notice it returns the last
// line of the first run of notices.
func (c *clash) findNotice(wanted lang.Copyright) int {
	for _, span := range []text.Span{c.at, {End: min(c.target.Len(), noticeReach)}} {
		found := unpaired
		for i := span.Start; i < span.End; i++ {
			notice, ok := c.target.Notice(i)
			switch {
			case ok && wanted.Years == nil:
				found = i
			case ok && sameHolder(notice.Holder(), wanted.Holder()):
				return i
			case found != unpaired:
				return found
			}
		}
		if found != unpaired {
			return found
		}
	}
	return unpaired
}

// sameHolder allows for a notice that goes on, as with "All rights reserved".
func sameHolder(a, b string) bool {
	return a == b || a != "" && b != "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// spanParts counts the parts of a span of years: the first, a separator and the last.
const spanParts = 3

// extendYears makes ours end no earlier than theirs. It keeps the first year,
// and the style: a span, as "2001, 2019" or "2001-2019", or a list.
func extendYears(ours, theirs lang.Copyright) lang.Copyright {
	n := len(ours.Years)
	switch {
	case ours.Latest() >= theirs.Latest():
	case n == 1 && len(theirs.Years) == 1:
		ours.Years = theirs.Years
	case n == 1:
		ours.Years = append(ours.Years, theirs.Years[len(theirs.Years)-2:]...)
	case max(n, len(theirs.Years)) > spanParts && !strings.Contains(ours.Years[n-2], "-"):
		ours.Years = append(ours.Years, ours.Years[n-2], theirs.Latest())
	default:
		ours.Years[n-1] = theirs.Latest()
	}
	return ours
}
