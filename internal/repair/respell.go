package repair

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/precedent"
	"backport/internal/text"
)

// respell gives the names that do not resolve the target's spelling, where that
// then resolves.
func respell(j Job) []Fix {
	unresolved := map[int]audit.Unresolved{}
	for _, u := range j.Unresolved(j.File) {
		if u.Binding.Misfit == nil {
			unresolved[u.At] = u
		}
	}
	if len(unresolved) == 0 {
		return nil
	}
	var changes []change
	homes, declared := map[string]*lang.Home{}, map[string]bool{}
	for _, edit := range j.File.Edits() {
		for _, unit := range precedent.Units(j.File.After, edit.New) {
			for at := range unit.Names {
				u, fails := unresolved[unit.Tokens[2*at].Start]
				if !fails {
					continue
				}
				if at == 0 && !unit.Selected && j.importFor(u.Name) != nil {
					break // it needs only its import
				}
				c, ok := j.byPrecedent(unit, at, u)
				if !ok {
					c, ok = j.byDeclaration(unit, at, homes, declared)
				}
				if ok && unit.Tokens[0].Line == unit.Tokens[len(unit.Tokens)-1].Line {
					changes = append(changes, c)
				}
				break
			}
		}
	}
	return fixesFor(j.File.After, j.passing(changes))
}

// byPrecedent spells a dotted name, whose element at fails, as aligned code does.
// Another function in the same place may be another thing, unless upstream is
// known to have none of that name.
func (j Job) byPrecedent(unit precedent.Unit, at int, u audit.Unresolved) (change, bool) {
	spelling, bytes, ok := j.Precedents.For(unit, at)
	if !ok {
		return change{}, false
	}
	n := note.Note{Kind: note.Name, Wants: j.File.After.Text[bytes.Start:bytes.End], Has: spelling.Text()}
	n.Text = "the target spells this otherwise, as at " + j.cite(spelling.Example)
	isCall := u.Args != lang.NoCall
	// Another package's member of the same name cannot be checked if that is outside the tree.
	if bytes.End < unit.Tokens[len(unit.Tokens)-1].Start && j.isOtherLibrary(unit.Names[0], spelling.To) {
		return change{}, false
	}
	n.Look = isCall && (u.Upstream.State != lang.Found || spelling.Seen == 1) || spelling.Seen == 1 && spelling.Path != j.File.After.Path && at == len(unit.Names)-1
	return change{bytes, u.Line, spelling.Text(), n}, true
}

// isOtherLibrary reports whether the file imports, by one name, something from
// outside the tree other than what upstream imports by another.
func (j Job) isOtherLibrary(theirs, ours string) bool {
	upstream := j.upstreamImport(theirs)
	return slices.ContainsFunc(j.File.After.Outline().Named(ours), func(d *lang.Decl) bool {
		return d.Kind == lang.Import && !j.After.IsOwn(j.File.After, d) && (upstream == nil || upstream.Type != d.Type)
	})
}

// cite names the line that served as an example, as it was before the port.
func (j Job) cite(example precedent.Example) string {
	if example.Path == j.File.After.Path {
		return fmt.Sprintf("its line %d", example.Line+1)
	}
	return fmt.Sprintf("%s:%d", path.Base(example.Path), example.Line+1)
}

// byDeclaration spells a qualified name by where the target declares it: in the
// file's own package, or in one that the file imports.
func (j Job) byDeclaration(unit precedent.Unit, at int, homes map[string]*lang.Home, declared map[string]bool) (change, bool) {
	f, token := j.File.After, unit.Tokens[2*at]
	if at == 0 && len(unit.Names) > 1 && !unit.Selected {
		if _, sought := homes[token.Text]; !sought {
			homes[token.Text] = j.homeOf(token.Text)
		}
		home := homes[token.Text]
		if home == nil || home.Import != "" {
			return change{}, false
		}
		bytes, with := text.Span{Start: token.Start, End: unit.Tokens[2].End()}, strings.TrimPrefix(home.Qualifier+"."+home.Spell(unit.Names[1]), ".")
		n := note.Note{Kind: note.Name, Text: "the target has this in " + home.Where, Wants: f.Text[bytes.Start:bytes.End], Has: with}
		return change{bytes, token.Line, with, n}, true
	}
	hidden, spelling := f.Unexported(token.Text), strings.Join(unit.Names[:at+1], ".")
	if _, sought := declared[spelling]; !sought {
		declared[spelling] = hidden != token.Text && j.finds(token, hidden)
	}
	if declared[spelling] {
		n := note.Note{Kind: note.Name, Text: "the target does not export this", Wants: token.Text, Has: hidden}
		return change{text.Span{Start: token.Start, End: token.End()}, token.Line, hidden, n}, true
	}
	return change{}, false
}

// finds reports whether a name, spelled otherwise, is one that the target declares.
func (j Job) finds(name lang.Token, spelling string) bool {
	trial := j.trial(spliced(j.File.After, []change{{bytes: text.Span{Start: name.Start, End: name.End()}, with: spelling}}))
	return slices.ContainsFunc(trial.File.After.Outline().RefsIn(text.One(name.Line)), func(ref *lang.Ref) bool {
		return ref.At == name.Start && trial.After.Resolve(trial.File.After, ref).State == lang.Found
	})
}

// homeOf finds where the target has what the added lines take from a qualifier.
func (j Job) homeOf(qualifier string) *lang.Home {
	var members []string
	for ref := range j.addedRefs {
		if ref.Of != nil && !ref.Of.Selected && ref.Of.Name == qualifier && ref.Kind != lang.Key {
			members = append(members, ref.Name)
		}
	}
	slices.Sort(members)
	imported := ""
	if d := j.upstreamImport(qualifier); d != nil {
		imported = d.Type
	} else if j.File.New != nil {
		return nil // upstream's is no package
	}
	return j.After.HomeOf(j.File.After, qualifier, imported, slices.Compact(members))
}

// passing returns the changes after which the names that they write resolve. A
// spelling that fails in one place is followed in none.
func (j Job) passing(changes []change) []change {
	if len(changes) == 0 {
		return nil
	}
	trial := j.trial(spliced(j.File.After, changes))
	fails := map[int]bool{}
	for _, u := range trial.Unresolved(trial.File) {
		if isMendable := u.Binding.Misfit != nil && j.Precedents.CallOf(u.Name, u.Args) != nil || !u.Selected && trial.importFor(u.Name) != nil; !isMendable {
			fails[u.At] = true
		}
	}
	failed, shift := map[[2]string]bool{}, 0
	for _, c := range changes {
		start := c.bytes.Start + shift
		for at := start; at < start+max(len(c.with), 1); at++ {
			if fails[at] {
				failed[[2]string{c.note.Wants, c.note.Has}] = true
			}
		}
		shift += len(c.with) - c.bytes.Len()
	}
	return slices.DeleteFunc(changes, func(c change) bool { return failed[[2]string{c.note.Wants, c.note.Has}] })
}

// reshapeCalls gives a call that has too many or too few arguments the shape
// that aligned code has.
func reshapeCalls(j Job) []Fix {
	var changes []change
	f := j.File.After
	for _, u := range j.Unresolved(j.File) {
		call := j.Precedents.CallOf(u.Name, u.Args)
		if call == nil || u.Binding.Misfit == nil {
			continue
		}
		units := precedent.Units(f, text.One(u.Line))
		callee := slices.IndexFunc(units, func(unit precedent.Unit) bool { return unit.Tokens[len(unit.Tokens)-1].Start == u.At })
		arguments, ok := precedent.Arguments(units, callee+1)
		if callee < 0 || !ok || len(arguments) != u.Args || len(changes) > 0 && changes[len(changes)-1].bytes.End > u.At {
			continue
		}
		inside, spelled := text.Point(units[callee+1].Tokens[0].End()), []string{}
		for _, argument := range arguments {
			bytes := precedent.Bytes(argument)
			inside.End, spelled = bytes.End, append(spelled, f.Text[bytes.Start:bytes.End])
		}
		with := strings.Join(slices.Replace(spelled, call.Drop.Start, call.Drop.End, call.Insert...), ", ")
		n := note.Note{
			Kind: note.Name, Text: "the target calls this with other arguments, as at " + j.cite(call.Example), Look: call.Seen == 1 || call.Insert != nil,
			Wants: u.Name + "(" + f.Text[inside.Start:inside.End] + ")", Has: u.Name + "(" + with + ")",
		}
		changes = append(changes, change{inside, u.Line, with, n})
	}
	return fixesFor(f, j.passing(changes))
}

// nearby is how many lines from a change a lone precedent may be, for a look. A
// hunk's context lies within it.
const nearby = 8

// Suggestions returns a look for each name on an added line that the file's
// aligned code spells otherwise throughout, and that was not changed because it
// resolves or cannot be judged.
func Suggestions(j Job) (notes []note.Note) {
	if j.Precedents[0].IsEmpty() {
		return nil
	}
	seen := map[string]bool{}
	for _, edit := range j.File.Edits() {
		for _, unit := range precedent.Units(j.File.After, edit.New) {
			for at := range unit.Names {
				spelling, bytes, ok := j.Precedents.For(unit, at)
				if !ok || seen[spelling.From] || j.isDeclaredByFix(unit.Names[at]) {
					continue
				}
				if isImport := func(d *lang.Decl) bool { return d.Kind == lang.Import }; slices.ContainsFunc(j.File.After.Outline().Named(spelling.From), isImport) {
					continue // the package that upstream means is imported
				}
				if distance := spelling.Line - edit.Old.Start; spelling.Seen == 1 && max(distance, -distance) > nearby {
					continue
				}
				seen[spelling.From] = true
				notes = append(notes, note.Note{
					Kind: note.Name, Line: unit.Tokens[0].Line, Look: true, Wants: j.File.After.Text[bytes.Start:bytes.End], Has: spelling.Text(),
					Text: "upstream's spelling is kept, though the target has another, as at " + j.cite(spelling.Example),
				})
			}
		}
	}
	return notes
}

func (j Job) isDeclaredByFix(name string) bool {
	return slices.ContainsFunc(j.File.After.Outline().Named(name), func(d *lang.Decl) bool { return j.File.IsAdded(d.Line) })
}
