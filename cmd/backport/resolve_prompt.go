package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"backport/internal/record"
	"backport/internal/report"
	"backport/internal/resolve"
)

// A prompt asks a person about one item after another.
type prompt struct {
	*resolving
	in io.Reader
}

// An answer is a letter that the prompt takes.
type answer struct {
	letter, label, help string
	choice              record.Choice
}

var answers = []answer{
	{"a", "[a]ccept", "accept the proposal, or the lines that need a look", record.Accept},
	{"e", "[e]dit", "edit the file, with the conflict between markers", ""},
	{"m", "[m]ergetool", "open git mergetool on the file", ""},
	{"u", "[u]pstream's", "take upstream's side of the lines in conflict", record.Theirs},
	{"t", "[t]arget's", "keep the target's side of the lines in conflict", record.Ours},
	{"l", "[l]eave out", "leave the whole hunk out, and say why", record.LeaveOut},
	{"w", "[w]hy", "show what upstream changed before the fix", ""},
	{"p", "", "say that you have ported it in another place", record.Elsewhere},
	{"d", "", "show upstream's whole hunk, and the whole proposal", ""},
	{"s", "[s]kip", "leave it open, and go on", ""},
	{"q", "[q]uit", "leave this and the rest open", ""},
}

// errQuit ends the walk, with what is written so far.
var errQuit = errors.New("quit")

func (p *prompt) walk(ctx context.Context, items []*resolve.Item) error {
	for i, it := range items {
		if it = p.current(it); it.IsSettled() {
			continue
		}
		if err := p.settle(ctx, p.card(it, i+1, len(items))); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// offered returns the answers that make sense for a card.
func (p *prompt) offered(card report.Card) []answer {
	it := card.Item
	isResolved := it.State == resolve.Look && it.IsReject()
	lacks := map[string]bool{
		"a": card.Proposal == nil, "e": it.File.Now == nil, "m": !p.HasMergetool(it), "p": it.State != resolve.Open,
		"u": isResolved || !it.MayTakeTheirs(), "t": isResolved || !it.MayTakeTheirs(), "l": isResolved,
	}
	return slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return lacks[a.letter] })
}

// settle asks about an item until it is settled or skipped.
func (p *prompt) settle(ctx context.Context, card report.Card) error {
	p.show(func(t *report.Terminal) { t.Line(""); t.Card(card) })
	for {
		given, err := p.pick(p.offered(card))
		isStale, readErr := p.catchUpWithEdits()
		var step *resolve.Step
		switch {
		case err != nil || readErr != nil || given.letter == "s":
			return cmp.Or(readErr, err)
		case isStale:
			say("the files have been edited meanwhile, so that answer is not taken")
		case given.letter == "d":
			p.show(func(t *report.Terminal) { t.Whole(card.Item, card.Proposal) })
		case given.letter == "w":
			err = p.why(ctx, []*resolve.Item{card.Item})
		case given.choice == "":
			step, err = p.byHand(ctx, card.Item, given.letter == "m", nil)
		default:
			step, err = p.chosen(card.Item, given.choice)
		}
		if step != nil && err == nil {
			err = p.confirm(ctx, card.Item, step, given.letter == "m")
		}
		if errors.Is(err, errQuit) || errors.As(err, new(*record.WriteError)) {
			return err
		} else if err != nil {
			say(err.Error())
		}
		now := p.current(card.Item)
		if now.IsSettled() {
			return nil
		} else if now != card.Item {
			card = p.card(now, card.Number, card.Total)
			p.show(func(t *report.Terminal) { t.Card(card) })
		}
	}
}

// catchUpWithEdits takes in what the user has done in another window.
func (p *prompt) catchUpWithEdits() (bool, error) {
	isEdited, err := p.Reread()
	if isEdited && err == nil {
		err = p.catchUp()
	}
	return isEdited, err
}

func (p *prompt) chosen(it *resolve.Item, choice record.Choice) (_ *resolve.Step, err error) {
	reason := ""
	if choice == record.LeaveOut {
		if reason, err = p.ask("Why is it left out? The review request will say so:"); err != nil || reason == "" {
			return nil, err
		}
	}
	step := resolve.NewStep(p.Items, !p.only)
	if err := p.choose(step, it, choice, reason); err != nil {
		return nil, err
	}
	step.Confirm() // the card has asked for the look at a remembered one
	p.Audit(step)
	return step, nil
}

// confirm writes a step, after asking about what the audit found in it. What a
// merge tool has written already cannot be given up.
func (p *prompt) confirm(ctx context.Context, it *resolve.Item, step *resolve.Step, isWritten bool) error {
	for step.Looks() > 0 && !isWritten {
		p.show(func(t *report.Terminal) { t.StepLooks(dirIn(p.Root), p.Record().Plan.Target, step) })
		given, err := p.pick([]answer{
			{letter: "k", label: "[k]eep it", help: "write it as it is"},
			{letter: "e", label: "[e]dit it", help: "edit the result"},
			{letter: "b", label: "go [b]ack", help: "give this resolution up, and choose again"},
		})
		switch {
		case err != nil: // the looks stay open, and the work is not lost
			return errors.Join(p.write(step), err)
		case given.letter == "b":
			return nil
		case given.letter == "k":
			step.Confirm()
		default:
			if edited, err := p.byHand(ctx, it, false, step); err != nil {
				say(err.Error())
			} else {
				step = edited
			}
		}
	}
	return p.write(step)
}

// pick asks until it gets one of some answers.
func (p *prompt) pick(offered []answer) (answer, error) {
	var labels []string
	for _, a := range offered {
		if a.label != "" {
			labels = append(labels, a.label)
		}
	}
	for {
		typed, err := p.ask(strings.Join(labels, ", ") + ", [?]")
		i := slices.IndexFunc(offered, func(a answer) bool { return strings.EqualFold(typed, a.letter) })
		if err != nil || i >= 0 && offered[i].letter == "q" {
			return answer{}, errQuit
		} else if i >= 0 {
			return offered[i], nil
		}
		p.show(func(t *report.Terminal) {
			for _, a := range offered {
				t.Line("  %s  %s", a.letter, a.help)
			}
		})
	}
}

// ask reads one line. It reads no further, as an editor may be next to read.
func (p *prompt) ask(question string) (string, error) {
	p.show(func(t *report.Terminal) { t.Ask(question) })
	var line []byte
	for next := make([]byte, 1); ; line = append(line, next[0]) {
		n, _ := io.ReadFull(p.in, next) // any error ends the input
		if n == 0 && len(line) == 0 {
			p.show(func(t *report.Terminal) { t.Line("") })
			return "", errQuit
		} else if n == 0 || next[0] == '\n' {
			return strings.TrimSpace(string(line)), nil
		}
	}
}
