package port

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"backport/internal/marker"
	"backport/internal/merge"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

func conflictOf(failure *merge.Failure) *Conflict {
	conflict := &Conflict{Wants: []string{}, Has: text.ChompAll(failure.Has), Placeless: failure.Placeless}
	for _, line := range failure.Wants {
		conflict.Wants = append(conflict.Wants, string(line.Kind)+text.Chomp(line.Text))
	}
	return conflict
}

// refuseInsideMarkers fails the hunks that landed in an unresolved conflict,
// where both sides' text stands and neither counts. A patch that itself shows
// markers is about such text, and is left alone.
func (d *draft) refuseInsideMarkers(merged []merge.Result, file *patch.File) {
	blocks := marker.Find(d.lines)
	if len(blocks) == 0 || patch.BlobMatches(file.OldID, d.original) {
		return
	}
	for i, hunk := range merged {
		shown := slices.ContainsFunc(file.Hunks[i].Lines, func(line patch.Line) bool {
			return strings.HasPrefix(line.Text, "<<<<<<<") || strings.HasPrefix(line.Text, "=======") || strings.HasPrefix(line.Text, ">>>>>>>")
		})
		for _, block := range blocks {
			isOwn := hunk.Failure != nil && block.Hunk == i+1 // its other parts may have gone in
			if !shown && (isOwn || block.Start <= hunk.Line && hunk.Line <= block.End) {
				failure := &merge.Failure{Reason: "unresolved conflict markers are here", Wants: file.Hunks[i].Lines, Has: d.lines[block.Start:block.End]}
				merged[i] = merge.Result{State: merge.Conflict, Line: block.Start, Failure: failure}
			}
		}
	}
}

// stageRejectFiles writes each file's rejected hunks beside it, as patch does.
func stageRejectFiles(files *stage, series []*patch.Patch, results []Result) {
	texts := map[string]string{}
	for _, result := range results {
		hunks := result.HunksIn(series)
		if result.Outcome != Rejected || len(hunks) == 0 {
			continue
		}
		name := result.Path + ".rej"
		if !files.Exists(path.Dir(name)) {
			name = path.Base(name) // no directory is made just for a reject
		}
		if (&porter{files: files}).obstacle(name) != "" {
			continue
		}
		if header := fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n", result.Path); !strings.Contains(texts[name], header) {
			texts[name] += header
		}
		for _, hunk := range hunks {
			texts[name] += hunk.String()
		}
	}
	for _, wanted := range slices.Sorted(maps.Keys(texts)) {
		name, content := wanted, texts[wanted]
		for n := 2; files.Exists(name) && files.Content(name) != content; n++ { // an older one may still be needed
			name = fmt.Sprintf("%s.%d.rej", strings.TrimSuffix(wanted, ".rej"), n)
		}
		files.write(name, &tree.File{Data: content, Mode: patch.Regular})
	}
}
