package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/report"
	"backport/internal/resolve"
	"backport/internal/workflow"
)

// choiceFlags are resolve's flags that answer for the user.
var choiceFlags = []string{"accept", "edit", "mergetool", "theirs", "ours", "leave-out", "elsewhere", "why", "show"}

func newResolve() *cobra.Command {
	var options workflow.Options
	s := &resolving{}
	cmd := &cobra.Command{
		Use:   "resolve [FILE[#HUNK]...]",
		Short: "Settle the last port's rejects and looks, or git's conflicts",
		Long: `Go through the rejects and looks of the last port that are still open, or those
that are named. For each, show upstream's change, the target's code and a
proposal, and ask what to do. A flag gives the same answer for all of them. Each
resolution is audited, serves the copies of its file, and is remembered.

After git cherry-pick or git rebase has stopped, first port its conflicted files.

Exit status: 0 nothing is open; 1 a reject is; 2 bad input, and nothing changed;
3 only looks are open; 4 a write failed.`,
		Example: `  backport resolve
  backport resolve pool.c#2 --theirs
  backport resolve Stress.java --leave-out "The test needs a newer library."`,
	}
	addTargetFlags(cmd, &options)
	addSourceFlags(cmd, &options)
	flags := cmd.Flags()
	_ = flags.MarkHidden("onto") // fails only for an unknown flag
	flags.Bool("accept", false, "accept the proposal, or the lines that need a look")
	flags.Bool("edit", false, "edit it in your editor")
	flags.Bool("mergetool", false, "open git mergetool on its file")
	flags.Bool("theirs", false, "take upstream's side of the lines in conflict")
	flags.Bool("ours", false, "keep the target's side of the lines in conflict")
	flags.StringVar(&s.reason, "leave-out", "", "leave the whole hunk out, for this `REASON`")
	flags.Bool("elsewhere", false, "say that you have ported it in another place")
	flags.Bool("why", false, "show what upstream changed before the fix")
	flags.BoolP("show", "n", false, "show each, and ask nothing")
	flags.BoolVar(&s.only, "only", false, "leave other files that have the same conflict alone")
	cmd.MarkFlagsMutuallyExclusive(choiceFlags...)
	s.format = addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		choice := ""
		if i := slices.IndexFunc(choiceFlags, flags.Changed); i >= 0 {
			choice = choiceFlags[i]
		} else if s.json {
			choice = "show"
		}
		if options.Onto != "" {
			return errors.New("resolve works on the files of a work tree, so it takes no --onto")
		} else if choice == "leave-out" && strings.TrimSpace(s.reason) == "" {
			return errors.New("--leave-out needs a reason, which the review request will give")
		}
		s.out = cmd.OutOrStdout()
		s.Resolver, err = workflow.OpenResolver(cmd.Context(), options)
		defer s.Close()
		if s.sayNotes(); err != nil {
			return err
		}
		return s.run(cmd.Context(), cmd.InOrStdin(), names, choice)
	}
	return cmd
}

// A resolving is one run of the resolve command.
type resolving struct {
	*workflow.Resolver
	*format
	out    io.Writer
	reason string
	only   bool
}

func (s *resolving) run(ctx context.Context, in io.Reader, names []string, choice string) error {
	if port := s.TakenOver; port != nil {
		s.show(func(t *report.Terminal) {
			t.Port(report.Port{Plan: port.Plan, Patches: port.Patches, Detected: port.Detected, Written: true, Dir: dirIn(s.Root), Brief: choice == "" || choice == "show"})
		})
	}
	err := s.catchUp()
	if err != nil {
		return err
	}
	items := slices.DeleteFunc(slices.Clone(s.Items), (*resolve.Item).IsSettled)
	if len(names) > 0 {
		if items, err = resolve.Named(items, "open", names); err != nil {
			return err
		}
	}
	switch choice {
	case "":
		err = (&prompt{resolving: s, in: in}).walk(ctx, items)
	case "why":
		return s.why(ctx, items)
	case "show":
		for i, it := range items {
			s.show(func(t *report.Terminal) { t.Card(s.card(it, i+1, len(items))) })
		}
	default:
		err = s.answer(ctx, items, choice)
	}
	if s.sayNotes(); err != nil {
		return err
	}
	status, unmerged := resolve.Status(s.Items), s.Unmerged()
	err = s.print(s.out, report.ResolveValue(s.Items, s.proposalsIf(s.json)), func(t *report.Terminal) {
		if t.Tally(s.Items); status == port.Clean && len(unmerged) > 0 {
			t.Line("Next: finish what is left to you, and git add %s", strings.Join(unmerged, " "))
		} else if status == port.Clean {
			t.Line("Next: %s", s.nextCommand())
		}
	})
	if err != nil {
		return err
	} else if len(unmerged) > 0 {
		return exitFindings
	}
	return exitFor(status)
}

func (s *resolving) catchUp() error {
	byHand, err := s.CatchUp()
	if err == nil {
		s.showStep(byHand)
	}
	return err
}

func (s *resolving) proposalsIf(wanted bool) func(*resolve.Item) (resolve.Resolution, bool) {
	if wanted {
		return s.Memory.Best
	}
	return func(*resolve.Item) (resolve.Resolution, bool) { return resolve.Resolution{}, false }
}

func (s *resolving) nextCommand() string {
	switch {
	case s.Record().Git != "":
		return "git " + s.Record().Git + " --continue"
	case s.Record().Refresh != nil && s.Record().Refresh.Stop != nil:
		return "backport refresh --continue"
	case s.InSeries():
		return "backport apply --continue"
	case s.Record().Commit != "":
		return "git commit --amend, if anything has changed"
	}
	return "backport commit"
}

// answer gives one answer for some items. Those that need no person are written
// all or nothing.
func (s *resolving) answer(ctx context.Context, items []*resolve.Item, choice string) error {
	if choice == "edit" || choice == "mergetool" {
		for _, it := range items {
			if it = s.current(it); it.IsSettled() {
				continue
			}
			step, err := s.byHand(ctx, it, choice == "mergetool", nil)
			if err == nil {
				err = s.write(step)
			}
			if errors.Is(err, workflow.ErrUnedited) {
				say(err.Error())
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	step := resolve.NewStep(s.Items, !s.only)
	for _, it := range items {
		if err := s.choose(step, it, record.Choice(choice), s.reason); err != nil {
			return fmt.Errorf("%w; nothing was changed", err)
		}
	}
	s.Audit(step)
	return s.write(step)
}

func (s *resolving) choose(step *resolve.Step, it *resolve.Item, choice record.Choice, reason string) error {
	if choice != record.Accept || step.Settles(it) {
		return step.Choose(it, resolve.Resolution{Choice: choice, Reason: strings.TrimSpace(reason)})
	}
	if proposal, ok := s.Memory.Best(it); ok {
		return step.Choose(it, proposal)
	}
	return fmt.Errorf("%s: there is no proposal to accept; name the others, or settle it first", it.Name())
}

// byHand returns the audited step of a turn in the editor or the merge tool.
func (s *resolving) byHand(ctx context.Context, it *resolve.Item, isMergetool bool, earlier *resolve.Step) (step *resolve.Step, err error) {
	if isMergetool {
		step, err = s.Mergetool(ctx, it, !s.only)
	} else {
		step, err = s.Edit(ctx, it, earlier, !s.only)
	}
	if err == nil {
		s.Audit(step)
	}
	return step, err
}

func (s *resolving) write(step *resolve.Step) error {
	err := s.Write(step)
	if err == nil {
		s.showStep(step)
	}
	return err
}

// current returns an item as the tree is now.
func (s *resolving) current(it *resolve.Item) *resolve.Item {
	return s.Items[slices.IndexFunc(s.Items, func(other *resolve.Item) bool { return other.Index == it.Index })]
}

func (s *resolving) card(it *resolve.Item, number, total int) report.Card {
	card := report.Card{Item: it, Number: number, Total: total, Target: s.Record().Plan.Target, Dir: dirIn(s.Root)}
	if proposal, ok := s.Memory.Best(it); ok {
		card.Proposal = &proposal
		if trial := resolve.NewStep(s.Items, false); it.State == resolve.Open && trial.Choose(it, proposal) == nil {
			trial.Confirm()
			s.Audit(trial)
			card.Doubts = trial.Made[0].Decision.Looks
		}
	}
	if !s.only {
		card.Copies = resolve.Copies(s.Items, it)
	}
	return card
}

func (s *resolving) why(ctx context.Context, items []*resolve.Item) error {
	answer, err := s.Why(ctx, items)
	if err != nil {
		return err
	}
	shown := report.Why{Prerequisites: answer.Prerequisites, Plan: answer.Plan, Patches: answer.Patches}
	return s.print(s.out, shown.Value(), func(t *report.Terminal) { t.Why(shown) })
}

// show prints on the way, for a person. If that fails, so will the last print.
func (s *resolving) show(words func(*report.Terminal)) {
	if !s.json {
		_ = s.print(s.out, nil, words)
	}
}

func (s *resolving) showStep(step *resolve.Step) {
	s.show(func(t *report.Terminal) { t.Step(dirIn(s.Root), s.Record().Plan.Target, step, s.Items) })
}

func (s *resolving) sayNotes() {
	for _, note := range s.Notes {
		say(note)
	}
	s.Notes = nil
}
