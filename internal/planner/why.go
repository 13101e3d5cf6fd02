package planner

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"backport/internal/history"
	"backport/internal/lang"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// Prerequisites are what a port lacks, and the commits that would supply it.
type Prerequisites struct {
	Origins []history.Commit // upstream's commit for each patch; zero where it has none
	Needs   []Need
	Sequels []history.Sequel
	Notes   []string // what limits the answer
}

// Explain is one level of the search for a plan. It traces each need of a port,
// which has a site for each of its patches.
func (p *Prerequisites) Explain(ctx context.Context, tracer *history.Tracer, made *port.Plan, sites []Site) error {
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(runtime.NumCPU() + 2) // most wait for git
	jobs.Go(func() error {
		for _, fix := range p.Origins {
			sequels, err := tracer.Sequels(ctx, fix)
			if p.Sequels = append(p.Sequels, sequels...); err != nil {
				return err
			}
		}
		return nil
	})
	found := slices.DeleteFunc(needsOf(made.Results), func(n Need) bool { return n.Kind == Misplaced })
	for _, g := range groupsOf(found) {
		jobs.Go(func() error {
			_, err := sites[g[0].Result.Fix].trace(ctx, tracer, g)
			return err
		})
	}
	guessed, err := unauditedNames(ctx, tracer.Target, made, sites)
	for i := range guessed {
		jobs.Go(func() error {
			isOld, err := sites[guessed[i].Result.Fix].trace(ctx, tracer, group{&guessed[i]})
			if !isOld {
				guessed[i] = Need{}
			}
			return err
		})
	}
	if jobErr := jobs.Wait(); jobErr != nil {
		return jobErr
	}
	p.Needs = slices.Concat(found, slices.DeleteFunc(guessed, func(n Need) bool { return n.Kind == "" }))
	return err
}

// unauditedNames returns a need for each name that a fix adds and the target has
// nowhere, besides those that the audit reports. That does not see rejected hunks,
// knows few languages, and excuses much in a bare diff.
func unauditedNames(ctx context.Context, target *history.Branch, made *port.Plan, sites []Site) (needs []Need, err error) {
	before, after := &lang.Program{Tree: tree.Lenient{Tree: sites[0].Before}}, tree.Lenient{Tree: tree.Overlay(sites[0].Before, made.Changes)}
	seen, unindexed := map[string]bool{}, map[string][]Need{}
	for _, need := range needsOf(made.Results) {
		seen[need.Name] = true
	}
	for i, r := range made.Results {
		language := lang.Of(r.Source)
		// Of a file that the target lacks, all its own names would be missing too.
		if r.Outcome == port.Dropped || r.Outcome == port.AlreadyApplied || !language.IsCode() || !after.Exists(r.Path) {
			continue
		}
		own, written := before.File(r.Path).Text, after.Content(r.Path)
		for _, name := range addedNames(language, sites[r.Fix].Fix.Files[r.File], r.Hunk) {
			if seen[name] || text.HasWord(own, name) && !language.ResolvesNames() || r.Outcome != port.Rejected && !text.HasWord(written, name) {
				continue
			}
			seen[name] = true
			need := Need{Kind: Name, Result: &made.Results[i], Name: name}
			if !language.ResolvesNames() {
				unindexed[path.Ext(r.Path)] = append(unindexed[path.Ext(r.Path)], need)
			} else if !text.HasWord(own, name) && !before.Mentions(language, name) {
				needs = append(needs, need)
			}
		}
	}
	for _, ending := range slices.Sorted(maps.Keys(unindexed)) {
		var names []string
		for _, need := range unindexed[ending] {
			names = append(names, need.Name)
		}
		if names, err = target.Lacks(ctx, names, ending); err != nil {
			return nil, err
		}
		needs = append(needs, slices.DeleteFunc(unindexed[ending], func(n Need) bool { return !slices.Contains(names, n.Name) })...)
	}
	return needs, nil
}

// addedNames returns the names on the lines that a hunk adds, or for 0 all hunks.
func addedNames(language *lang.Profile, file *patch.File, number int) (names []string) {
	for k, hunk := range file.Hunks {
		if number != 0 && number != k+1 {
			continue
		}
		lines := slices.DeleteFunc(slices.Clone(hunk.Lines), func(line patch.Line) bool { return line.Kind == patch.Removed })
		for _, token := range language.Fragment(hunk.New()).Code() {
			if language.IsName(token) && lines[token.Line].Kind == patch.Added {
				names = append(names, token.Text)
			}
		}
	}
	return names
}
