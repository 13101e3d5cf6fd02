package history

import (
	"context"
	"slices"

	"backport/internal/text"
	"backport/patch"
)

// Limits on the work for one file.
const (
	maxDepth    = 3 // commits looked through to find who wrote a line before them
	maxRemovals = 2 // searches for the commit that removed a line
)

// A trace is the search for the causes of one file's hunks.
type trace struct {
	*Tracer
	target map[string]bool // the keys of the target's lines; nil if it lacks the file
	paths  []string        // that the file has had
	causes [][]Cause       // for each hunk
}

// Hunks returns for each hunk, best first, the commits up to base that make
// upstream's file at path differ from the target's where the hunk applies.
// target is nil if the target has no such file.
func (t *Tracer) Hunks(ctx context.Context, base, path string, hunks []patch.Hunk, target *string) ([][]Cause, error) {
	file := version{base, path}
	s := &trace{Tracer: t, paths: []string{literal(path)}, causes: make([][]Cause, len(hunks))}
	upstream, err := file.lines(t.Upstream)
	if len(upstream) == 0 {
		return s.causes, err
	}
	var lines []string
	if target != nil {
		lines, s.target = text.Lines(*target), map[string]bool{}
		for _, key := range keys(path, lines) {
			s.target[key] = true
		}
	}
	lacking, extra := findClues(path, upstream, lines, hunks)
	if err := s.writers(ctx, file, lacking, 0); err != nil {
		return nil, err
	}
	if err := s.removers(ctx, base, extra); err != nil {
		return nil, err
	}
	for i := range s.causes {
		s.causes[i] = Rank(s.causes[i])
	}
	return s.causes, nil
}

// writers credits each clue to the commit that wrote its line.
func (s *trace) writers(ctx context.Context, file version, clues []clue, depth int) error {
	if len(clues) == 0 || depth > maxDepth {
		return nil
	}
	var lines []int // all, for a file that the target lacks, to reach its creation
	for i := 0; i < len(clues) && (s.target != nil || depth > 0); i++ {
		lines = append(lines, clues[i].line)
	}
	authors, err := s.blame(ctx, file, lines)
	if err != nil {
		return err
	}
	for _, author := range authors {
		s.paths = append(s.paths, literal(author.path))
		var own []clue
		for _, c := range clues {
			if line, ok := author.written[c.line]; ok {
				own = append(own, clue{hunk: c.hunk, weight: c.weight, line: line})
			}
		}
		if author.previous == (version{}) && s.target == nil {
			err = s.creator(ctx, author.commit, own)
		} else if len(own) > 0 {
			err = s.writer(ctx, author, own, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// creator credits the commit that made a file, which every hunk needs most.
func (s *trace) creator(ctx context.Context, hash string, clues []clue) error {
	const weight = 1000
	cause, err := s.cause(ctx, hash, Created)
	for hunk := 0; cause != nil && hunk < len(s.causes); hunk++ {
		s.causes[hunk] = append(s.causes[hunk], Cause{Commit: cause.Commit, Role: Created, Weight: weight, Never: cause.Never})
	}
	s.credit(cause, clues)
	return err
}

// writer credits one commit. If to backport it is no answer, the lines that it
// replaced are traced in turn.
func (s *trace) writer(ctx context.Context, author *authorship, clues []clue, depth int) error {
	role, earlier := Wrote, []clue(nil)
	if author.previous != (version{}) {
		before, err := author.previous.lines(s.Upstream)
		if err != nil {
			return err
		}
		after, err := author.lines(s.Upstream)
		if err != nil {
			return err
		}
		role, earlier = s.replaced(author.path, before, after, clues)
	}
	cause, err := s.cause(ctx, author.commit, role)
	if s.credit(cause, clues); err != nil || s.target == nil || cause != nil && !cause.isAwkward() {
		return err
	}
	return s.writers(ctx, author.previous, earlier, depth+1)
}

// replaced says whether a commit changed more than the spacing of the clues'
// lines, and returns clues for the lines before them that the target lacks too.
func (s *trace) replaced(path string, before, after []string, clues []clue) (Role, []clue) {
	role, old := Reformatted, keys(path, before)
	var earlier []clue
	for _, edit := range text.Diff(before, after) {
		for _, c := range clues {
			if c.line < edit.New.Start || c.line >= edit.New.End {
				continue
			}
			from, to := edit.Old, edit.New
			if from.Len() == to.Len() {
				from.Start, to.Start = from.Start+c.line-to.Start, c.line
				from.End, to.End = from.Start+1, to.Start+1
			}
			if role == Reformatted && !text.SameButSpacing(before[from.Start:from.End], after[to.Start:to.End]) {
				role = Wrote
			}
			// In a long replacement, only the lines at about the same place count.
			middle := from.Start + (c.line-to.Start)*from.Len()/to.Len()
			for i := max(from.Start, middle-1); i < min(from.End, middle+2); i++ {
				if !s.target[old[i]] {
					earlier = append(earlier, clue{hunk: c.hunk, weight: c.weight * worth(before[i]) / 2, line: i})
				}
			}
		}
	}
	return role, earlier
}

// removers credits the commits that removed the target's extra lines, which
// blame cannot see. Each search may read the file's whole history, so it is
// spent only where no writer outweighs the clue.
func (s *trace) removers(ctx context.Context, base string, clues []clue) error {
	clues = slices.DeleteFunc(clues, func(c clue) bool {
		best := Rank(s.causes[c.hunk])
		return len(best) > 0 && !best[0].isAwkward() && best[0].Weight >= c.weight
	})
	slices.SortStableFunc(clues, func(a, b clue) int { return int(100 * (b.weight - a.weight)) })
	for _, c := range clues[:min(len(clues), maxRemovals)] {
		hashes, err := pickaxe(ctx, s.Upstream, base, c.extra, 1, s.paths)
		if err != nil {
			return err
		}
		for _, hash := range hashes {
			cause, err := s.cause(ctx, hash, Removed)
			if err != nil {
				return err
			}
			s.credit(cause, []clue{c})
		}
	}
	return nil
}

func (s *trace) credit(cause *Cause, clues []clue) {
	for i := 0; cause != nil && i < len(clues); i++ {
		cause.Lines, cause.Weight = 1, clues[i].weight
		s.causes[clues[i].hunk] = append(s.causes[clues[i].hunk], *cause)
	}
}
