package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// noticeReach is how far into a file copyright notices are looked for.
const noticeReach = 200

// mergeCopyright brings the years of the target's notices up to upstream's,
// and adds new holders' notices after them.
func mergeCopyright(c *clash) *resolution {
	removed, allRemoved := notices(c.removed())
	added, allAdded := notices(c.added())
	if !allRemoved || !allAdded || len(added) == 0 || c.untouched() && (len(removed) > 0 || c.findNotice(added[0]) == unpaired) {
		return nil
	}
	for _, old := range removed {
		sameWords := func(n text.Copyright) bool {
			return sameTrimmed(n.Before, old.Before) && sameTrimmed(n.After, old.After)
		}
		if !slices.ContainsFunc(added, sameWords) {
			return nil // more than years change
		}
	}
	r, previous := &resolution{}, c.findNotice(text.Copyright{})
	for _, notice := range added {
		line := c.findNotice(notice)
		known := slices.ContainsFunc(removed, func(n text.Copyright) bool { return n.Holder() == notice.Holder() })
		note := Note{Kind: KindCopyright, Text: "copyright years merged"}
		switch {
		case line != unpaired:
			ours, _ := text.ParseCopyright(c.target.lines[line])
			r.add(c.write(oneLine(line), []string{extendYears(ours, notice).String()}, note))
			previous = max(previous, line)
		case known:
			note.Text = "the target has no notice of this holder to update"
			r.notes = append(r.notes, note)
		case previous == unpaired:
			return nil
		default:
			note.Text = "copyright notice added after the target's"
			r.add(c.write(text.Point(previous+1), []string{notice.String()}, note))
		}
	}
	return r
}

// notices parses lines, and reports whether every one is a notice.
func notices(lines []string) ([]text.Copyright, bool) {
	parsed := make([]text.Copyright, len(lines))
	for i, line := range lines {
		var ok bool
		if parsed[i], ok = text.ParseCopyright(line); !ok {
			return nil, false
		}
	}
	return parsed, true
}

// findNotice returns the target's line with the same holder's notice: the one
// at the clash, or else the first. For the zero notice it returns the last
// line of the first run of notices.
func (c *clash) findNotice(wanted text.Copyright) int {
	for _, span := range []text.Span{c.at, {End: min(c.target.len(), noticeReach)}} {
		found := unpaired
		for i := span.Start; i < span.End; i++ {
			notice, ok := text.ParseCopyright(c.target.lines[i])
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

// extendYears makes ours end no earlier than theirs. It keeps the first year,
// and the style: a span, as "2001, 2019" or "2001-2019", or a list.
func extendYears(ours, theirs text.Copyright) text.Copyright {
	n := len(ours.Years)
	switch {
	case ours.Latest() >= theirs.Latest():
	case n == 1 && len(theirs.Years) == 1:
		ours.Years = theirs.Years
	case n == 1:
		ours.Years = append(ours.Years, theirs.Years[len(theirs.Years)-2:]...)
	case max(n, len(theirs.Years)) > 3 && !strings.Contains(ours.Years[n-2], "-"):
		ours.Years = append(ours.Years, ours.Years[n-2], theirs.Latest())
	default:
		ours.Years[n-1] = theirs.Latest()
	}
	return ours
}
