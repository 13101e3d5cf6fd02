package learn

import (
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/replay"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// A sample is one past backport: what it shows, and how it fares at present.
// It holds no whole file, so that thousands fit in memory.
type sample struct {
	name  string
	stage *replay.Stage
	files []fileSample // one for each of the fix's files
	state state
}

// A fileSample is what became of one of the fix's files.
type fileSample struct {
	source       string
	isNew        bool     // the fix makes a file of this name
	targets      []string // where the maintainers made this change; none if they left it out
	added, shown string   // the words of the added lines and of all the hunks' lines; see spaced
	changes      []change
	shunned      []phrase
}

func newSample(name string, stage *replay.Stage, backport *patch.Patch) *sample {
	s := &sample{name: name, stage: stage, state: state{outcome: replay.Right, assumed: len(stage.Fix.Files) == len(backport.Files)}}
	for i, copies := range counterparts(stage.Fix.Files, backport.Files) {
		file := stage.Fix.Files[i]
		f := fileSample{source: file.Path(), isNew: file.NewPath != "" && file.NewPath != file.OldPath}
		var added, shown strings.Builder
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				words := spaced(line.Text)
				if shown.WriteString(words[1:]); line.Kind == patch.Added {
					added.WriteString(words[1:])
				}
			}
		}
		f.added, f.shown = " "+added.String(), " "+shown.String()
		for _, theirs := range copies {
			f.targets = append(f.targets, theirs.Path())
		}
		isVerbatim := len(copies) > 0 && maps.Equal(changedLines(file), changedLines(copies[0]))
		if len(copies) > 0 && !isVerbatim {
			f.changes, f.shunned = compareAdded(file, copies[0])
		}
		if s.state.assumed = s.state.assumed && isVerbatim && f.isEasyToFind(); s.state.assumed {
			s.state.places = append(s.state.places, place{file: i, path: f.targets[0]})
		}
		s.files = append(s.files, f)
	}
	stage.Strip()
	return s
}

// isEasyToFind reports whether the engine needs no move to find a file's place.
func (f fileSample) isEasyToFind() bool {
	return len(f.targets) == 1 && (f.targets[0] == f.source || !f.isNew && text.SharedSuffix(f.source, f.targets[0]) > 2)
}

// A state is the result of a sample's replay.
type state struct {
	// assumed is set for a backport that only repeats its fix. It can speak for
	// no rule, so it is not replayed until one might harm it.
	assumed  bool
	outcome  replay.Outcome
	distance int    // from the maintainers' tree
	digest   uint32 // of the resulting files
	misses   int    // rewrites that the maintainers' files contradict
	overlook bool   // the maintainers changed a file that the port does not know of
	places   []place
}

// A place is where a port sent one of the fix's files, and what happened there.
type place struct {
	file      int // index in sample.files
	path      string
	doubtful  bool // the location needs a look
	warned    bool
	rejected  bool     // wholly or in part
	absent    bool     // the patch changes an existing file, and the target has none
	wrong     bool     // the file ends otherwise than the maintainers'
	rewritten []string // the texts that rules replaced, spaced
}

// isRewritten reports whether a rule already replaces a text, or part of it.
func (p place) isRewritten(s string) bool {
	s = spaced(s)
	return slices.ContainsFunc(p.rewritten, func(done string) bool { return strings.Contains(s, done) || strings.Contains(done, s) })
}

func (s *sample) replay(set *rules.Set) (state, error) {
	verdict, err := s.stage.Replay(set)
	if err != nil {
		return state{}, err
	}
	now := state{outcome: verdict.Outcome}
	for _, r := range verdict.Plan.Results {
		at := slices.IndexFunc(now.places, func(p place) bool { return p.file == r.File && p.path == r.Path })
		if at < 0 {
			at = len(now.places)
			now.places = append(now.places, place{file: r.File, path: r.Path, absent: r.Op != patch.Add && !s.has(r.Path), wrong: verdict.Distances[r.Path] > 0})
		}
		p := &now.places[at]
		p.warned = p.warned || len(r.Warnings) > 0
		p.rejected = p.rejected || r.Outcome == port.Rejected
		p.doubtful = p.doubtful || slices.ContainsFunc(r.Warnings, func(n port.Note) bool { return n.Kind == note.Location })
		for _, n := range slices.Concat(r.Notes, r.Warnings) {
			if n.Kind == note.Rewrite {
				p.rewritten = append(p.rewritten, spaced(n.Wants))
				if p.wrong && s.stage.Contradicts(r.Path, n) {
					now.misses++
				}
			}
		}
	}
	for _, change := range verdict.Plan.Changes {
		if change.After != nil {
			now.digest = crc32.Update(now.digest, crc32.IEEETable, []byte(change.After.Data))
		}
	}
	for name, distance := range verdict.Distances {
		now.distance += distance
		now.overlook = now.overlook || !slices.ContainsFunc(now.places, func(p place) bool { return p.path == name })
	}
	return now, nil
}

// anywhere reports whether a test holds for one of the sample's places.
func (s *sample) anywhere(test func(*sample, place) bool) bool {
	return slices.ContainsFunc(s.state.places, func(p place) bool { return test(s, p) })
}

// has reports whether the target had a file before the backport.
func (s *sample) has(name string) bool {
	return tree.Lenient{Tree: s.stage.Before}.Exists(name)
}
