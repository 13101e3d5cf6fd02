package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"backport/internal/conform"
	"backport/internal/jcheck"
	"backport/internal/lang"
	"backport/internal/record"
	"backport/internal/tree"
	"backport/patch"
)

// CheckOptions are the options of the check command.
type CheckOptions struct {
	Options
	Original  string // a FIX argument; if empty, it is found from the candidate's messages, or is the last port's
	Candidate string // a diff, a webrev, a commit or a range; if empty, the work tree
	DirNamed  bool   // the user named Dir, so it holds the target
	Jcheck    bool
}

// A Review is a report, with what it is about.
type Review struct {
	*conform.Report
	Original []*patch.Patch
	// OriginalName and Backport say what was compared.
	OriginalName, Backport string
	Detected               bool     // the target was not named
	Notes                  []string // for the user

	besides []string // see candidate
}

// Check compares a backport with its original.
func Check(ctx context.Context, options CheckOptions) (*Review, error) {
	if options.Original == "-" && options.Candidate == "-" {
		return nil, errors.New("only one side can come from standard input")
	}
	if options.Original == "" && options.Candidate == "" {
		return checkLast(ctx, options)
	}
	t, err := openRepos(options.Options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	backport, err := t.loadCandidate(ctx, options.Candidate)
	if err != nil {
		return nil, err
	}
	var original []*patch.Patch
	var lacking []string
	if options.Original == "" {
		original, lacking, err = t.findOriginals(ctx, backport)
	} else {
		original, err = t.loadFix(ctx, options.Original)
	}
	if err != nil {
		return nil, err
	}
	review, err := t.check(options.Original, original, backport, options.DirNamed)
	if err != nil {
		return nil, err
	}
	for _, bug := range lacking {
		review.Findings = append(review.Findings, conform.Item{Kind: conform.Unverified, Path: conform.MessagePath, Text: "upstream has no fix for bug " + bug + ", so that part has no original to compare with"})
	}
	if options.Jcheck {
		err = t.jcheck(review.Report, backport)
	}
	return review, err
}

// checkLast checks what has become of the last port.
func checkLast(ctx context.Context, options CheckOptions) (*Review, error) {
	if options.Onto != "" {
		return nil, errors.New("--onto needs an ORIGINAL and a CANDIDATE")
	}
	last, err := openLast(options.Options)
	if errors.Is(err, record.ErrNone) {
		return nil, fmt.Errorf("%w, or name the original: backport check ORIGINAL [CANDIDATE]", err)
	} else if err != nil {
		return nil, err
	}
	defer last.close()
	if err := last.completePatches(last.Patches); err != nil {
		return nil, err
	}
	return last.review(ctx, last.Patches[0].Subject, options.Jcheck)
}

// check ports the original to the candidate's base, whose rules are thus never
// the candidate's own, and compares the two.
func (t *target) check(name string, original []*patch.Patch, backport *candidate, dirNamed bool) (*Review, error) {
	named := dirNamed || t.Onto != "" || backport.base != ""
	if t.Onto == "" {
		t.Onto = backport.base
	}
	if t.Onto == "" && t.repo != nil {
		t.Onto, _ = t.repo.Resolve("HEAD") // a new repository has only its files
	}
	if err := t.loadTree(); err != nil {
		return nil, err
	}
	return t.compare(name, original, backport, !named && !t.detected && !t.holds(backport.changes))
}

// compare is check on the tree as it is loaded, or if sketched on the backport's own context.
func (t *target) compare(name string, original []*patch.Patch, backport *candidate, sketched bool) (*Review, error) {
	request, err := t.request(original)
	if err != nil {
		return nil, err
	}
	request.Library = &lang.Library{}
	if sketched {
		if request.Tree, err = conform.Sketch(backport.changes); err != nil {
			return nil, err
		}
		request.Prefix = ""
	}
	made, err := plan(request, name)
	if err != nil {
		return nil, err
	}
	report, err := conform.Check(conform.Request{
		Port: request, Plan: made, Candidate: backport.changes, Rooted: backport.base != "", Sketched: sketched,
	})
	return &Review{Report: report, Original: original, OriginalName: name, Backport: backport.name, Detected: t.detected}, err
}

// holds reports whether the tree is the one that a series changes, as far as
// its paths tell.
func (t *target) holds(series []*patch.Patch) bool {
	onlyNew := true
	for _, file := range series[0].Files {
		if file.Op == patch.Add {
			continue
		}
		if files := (tree.Lenient{Tree: t.tree}); files.Exists(file.OldPath) || files.Exists(path.Join(t.workspace.Prefix, file.OldPath)) {
			return true
		}
		onlyNew = false
	}
	return onlyNew && t.workspace.VCS != tree.Plain
}

// jcheck adds the failures of OpenJDK's offline checks to a report.
func (t *target) jcheck(report *conform.Report, backport *candidate) error {
	if !report.PlacementChecked {
		return errors.New("--jcheck needs the target's tree, for its .jcheck/conf; name it with -C")
	}
	message := backport.message
	if pullRequestOf(strings.SplitN(message, "\n", 2)[0]) != "" { // OpenJDK's bot replaces it
		message = ""
	}
	failures, err := jcheck.Run(t.tree, message, report.Changes)
	if err != nil {
		return fmt.Errorf("--jcheck: %w", err)
	}
	for _, failure := range failures {
		item := conform.Item{Kind: conform.Jcheck, Path: cmp.Or(failure.Path, conform.MessagePath), Line: failure.Line, Text: failure.Check + ": " + failure.Text}
		if failure.Warning {
			item.Kind, item.Text = conform.Warning, "jcheck "+item.Text
			report.Explained = append(report.Explained, item)
		} else {
			report.Findings = append(report.Findings, item)
		}
	}
	skipped, err := jcheck.Skipped(t.tree, message)
	if len(skipped) > 0 {
		item := conform.Item{Kind: conform.Unchecked, Path: ".jcheck/conf", Text: "these checks were not run: " + strings.Join(skipped, ", ")}
		report.Explained = append(report.Explained, item)
	}
	return err
}
