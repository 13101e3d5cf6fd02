package conform

import (
	"slices"
	"sort"

	"backport/internal/port"
	"backport/internal/text"
	"backport/patch"
)

// parties are the three diffs of a file: upstream's, the plan's and the candidate's.
type parties struct {
	originals      []*original // one for each entry that leads to the file
	port, backport *listing
	portChanges    []int           // the port's rows that are changes
	upstreamHas    map[string]bool // each change of the originals, as by changeKey
	portHas        map[string]bool
	isAdapted      bool // the engine says that its code departs from upstream's
}

// An original is upstream's listing, lined up with the port's.
type original struct {
	*listing
	changes []int       // the rows that are changes, in the hunks that went in
	edits   []text.Edit // from the port's changes to those
}

func changeKey(row Row) string { return row.Sign + text.Unspaced(row.Text) }

// changeRows returns those of some rows that are changes, and their keys.
func (l *listing) changeRows(spans ...text.Span) (rows []int, keys []string) {
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if l.rows[i].IsChange() {
				rows, keys = append(rows, i), append(keys, changeKey(l.rows[i]))
			}
		}
	}
	return rows, keys
}

// listingOf returns upstream's listing for a result, and the rows of its hunk.
func (c *checker) listingOf(result port.Result) (*listing, text.Span) {
	entry := c.entryOf(result)
	if c.listings[entry] == nil {
		c.listings[entry] = listEntry(entry)
	}
	l := c.listings[entry]
	if result.Hunk > 0 {
		return l, l.hunks[result.Hunk-1]
	}
	return l, l.all()
}

// entriesOf returns the parts of the original that lead to a file, in order.
func (c *checker) entriesOf(f *file) (entries []*patch.File) {
	for _, result := range f.results {
		entries = append(entries, c.entryOf(result))
	}
	return slices.Compact(entries)
}

func (c *checker) partiesOf(f *file) *parties {
	if f.parties != nil {
		return f.parties
	}
	p := &parties{port: c.list(f, content(f.want)), upstreamHas: map[string]bool{}, portHas: map[string]bool{}}
	if p.backport = p.port; content(f.have) != content(f.want) {
		p.backport = c.list(f, content(f.have))
	}
	var portKeys []string
	p.portChanges, portKeys = p.port.changeRows(p.port.all())
	for _, key := range portKeys {
		p.portHas[key] = true
	}
	var made []text.Span
	for i, result := range f.results {
		l, rows := c.listingOf(result)
		if result.Outcome == port.Applied || result.Outcome == port.Adapted || result.Op == patch.Add {
			made = append(made, rows)
		}
		p.isAdapted = p.isAdapted || slices.ContainsFunc(slices.Concat(result.Notes, result.Warnings), func(n port.Note) bool { return n.Kind.ChangesCode() })
		if i+1 < len(f.results) && c.entryOf(f.results[i+1]) == c.entryOf(result) {
			continue
		}
		changes, keys := l.changeRows(made...)
		for _, key := range keys {
			p.upstreamHas[key] = true
		}
		p.originals, made = append(p.originals, &original{l, changes, text.Diff(portKeys, keys)}), nil
	}
	f.parties = p
	return p
}

// list lists the change that leads to a version of a file.
func (c *checker) list(f *file, after string) *listing {
	l := listVersions(content(f.start()), after)
	for i, row := range l.rows {
		if c.Sketched && row.Text == text.Chomp(unknown) {
			l.rows[i] = Row{Sign: " ", Skipped: 1}
		}
	}
	return l
}

// upstreamOf returns the rows of upstream's that some of the port's stand for. The
// listing is nil if there are none. In a series, the last patch that explains most wins.
func (p *parties) upstreamOf(rows text.Span) (best *listing, theirs text.Span) {
	ours := text.Span{Start: sort.SearchInts(p.portChanges, rows.Start), End: sort.SearchInts(p.portChanges, rows.End)}
	if ours.Len() == 0 {
		return nil, theirs
	}
	most := 0
	for _, o := range p.originals {
		if span, same := across(o.edits, ours); span.Len() > 0 && same >= most {
			best, theirs, most = o.listing, text.Span{Start: o.changes[span.Start], End: o.changes[span.End-1] + 1}, same
		}
	}
	if best == nil {
		return nil, theirs
	}
	// Both get as much context, so that they can be compared.
	changed := p.port.trimmed(rows)
	for n := changed.Start - rows.Start; n > 0 && theirs.Start > 0 && !best.rows[theirs.Start-1].IsChange(); n-- {
		theirs.Start--
	}
	for n := rows.End - changed.End; n > 0 && theirs.End < len(best.rows) && !best.rows[theirs.End].IsChange(); n-- {
		theirs.End++
	}
	return best, theirs
}

// across returns what stands for a run of elements after some edits, and how many
// of them no edit touches.
func across(edits []text.Edit, run text.Span) (image text.Span, same int) {
	first := sort.Search(len(edits), func(i int) bool { return edits[i].Old.End > run.Start })
	image, same = run, run.Len()
	if first > 0 {
		image = shifted(run, edits[first-1].New.End-edits[first-1].Old.End)
	}
	for _, edit := range edits[first:] {
		if edit.Old.Start >= run.End {
			break
		}
		same -= min(edit.Old.End, run.End) - max(edit.Old.Start, run.Start)
		if edit.Old.Start < run.Start {
			image.Start = edit.New.Start
		}
		image.End = edit.New.End + max(run.End-edit.Old.End, 0)
	}
	return image, same
}

// departs reports whether the port's rows differ from those of upstream's that they stand for.
func (p *parties) departs(ours text.Span, upstream *listing, theirs text.Span) bool {
	lacks := func(has map[string]bool) func(Row) bool {
		return func(row Row) bool { return row.IsChange() && text.IsTelling(row.Text) && !has[changeKey(row)] }
	}
	if upstream == nil {
		return p.port.changes(ours)
	}
	return p.isAdapted && (slices.ContainsFunc(part(p.port.rows, ours), lacks(p.upstreamHas)) || slices.ContainsFunc(part(upstream.rows, theirs), lacks(p.portHas)))
}

// originalViews gathers upstream's side, which in a series may come from several listings.
type originalViews []*view

func (views *originalViews) of(l *listing) *view {
	if i := slices.IndexFunc(*views, func(v *view) bool { return v.listing == l }); i >= 0 {
		return (*views)[i]
	}
	*views = append(*views, l.view())
	return (*views)[len(*views)-1]
}

func (views originalViews) side() (side Side) {
	for _, v := range views {
		side = append(side, v.side()...)
	}
	return side
}

// illustrate gives an item its sides, for places where the port's lines (Old) and
// the backport's (New) differ. The port is shown only if it is not upstream's text.
func (c *checker) illustrate(item *Item, f *file, places ...text.Edit) {
	p := c.partiesOf(f)
	var originals originalViews
	ported, backport := p.port.view(), p.backport.view()
	showsPort := slices.ContainsFunc(places, func(place text.Edit) bool {
		ours := p.port.rowsOf(place.Old)
		upstream, theirs := p.upstreamOf(ours)
		return p.departs(ours, upstream, theirs)
	})
	for _, place := range places {
		ours, made := excerpt{ported, p.port.rowsOf(place.Old)}, excerpt{backport, p.backport.rowsOf(place.New)}
		upstream, theirs := p.upstreamOf(ours.Span)
		switch {
		case upstream != nil && !showsPort:
			ours = excerpt{originals.of(upstream), theirs}
		case upstream != nil:
			contrast(excerpt{originals.of(upstream), theirs}, excerpt{p.port.view(), ours.Span})
		}
		contrast(ours, made)
	}
	if item.Original, item.Backport = originals.side(), backport.side(); showsPort {
		item.Port = ported.side()
	}
}

// placeOf returns the lines of the two files that a gap takes, with the line
// that they share at each end.
func (f *file) placeOf(g gap) text.Edit {
	return text.Edit{Old: extent(f.wants, g.want, 1), New: extent(f.haves, g.have, 1)}
}

// extent returns the part of their file that some lines and a margin of their neighbours take.
func extent(lines []line, span text.Span, margin int) text.Span {
	some := lines[max(span.Start-margin, 0):min(span.End+margin, len(lines))]
	if len(some) == 0 {
		if span.Start == 0 {
			return text.Span{}
		}
		return text.Point(lines[span.Start-1].place + 1)
	}
	whole := text.One(some[0].place)
	for _, l := range some {
		whole = text.Span{Start: min(whole.Start, l.place), End: max(whole.End, l.place+1)}
	}
	return whole
}
