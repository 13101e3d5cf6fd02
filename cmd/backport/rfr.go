package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"backport/internal/conform"
	"backport/internal/report"
	"backport/internal/workflow"
)

func newRFR() *cobra.Command {
	var options workflow.RFROptions
	var words report.Words
	var form, templateFile string
	var printTemplate bool
	cmd := &cobra.Command{
		Use:   "rfr",
		Short: "Draft the review request for the last port",
		Long: `Draft the review request for the last port: links, each deviation from the
original, and what backport verify ran. What only you know comes from the flags,
or stays a blank marked [FILL IN: ...].`,
		Example: `  backport rfr --reason "Recordings are unreadable on 32-bit systems."
  backport rfr --as pr --mainline 8217647 --mainline-clone ../jdk`,
		Args: arguments(0, 0),
	}
	addDirFlag(cmd, &options.Dir)
	options.Stdin = cmd.InOrStdin()
	flags := cmd.Flags()
	flags.StringVar(&form, "as", "mail", "draft it as `FORM`: mail, pr or approval")
	flags.StringVar(&words.Reason, "reason", "", "`TEXT` that says why the branch needs the fix")
	flags.StringVar(&words.Problem, "problem", "", "`TEXT` that says what goes wrong without it")
	flags.StringVar(&words.Solution, "solution", "", "`TEXT` that says what it does")
	flags.StringVar(&words.Risk, "risk", "", "`TEXT` that says what could break, for an approval request")
	flags.StringArrayVar(&words.Testing, "testing", nil, "`TEXT` on testing that verify did not run (repeatable)")
	flags.StringVar(&words.Webrev, "webrev", "", "link to the webrev at `URL`")
	flags.StringVar(&words.Review, "review", "", "link to the review at `URL`, for an approval request")
	flags.StringVar(&words.Bug, "bug", "", "link to the bug at `URL` (default: OpenJDK's, by the bug id)")
	flags.StringVar(&words.Original, "original", "", "link to the original at `URL` (default: by the upstream clone's origin)")
	flags.StringVar(&options.Upstream, "upstream", "", "find the fix in the git clone `CLONE` (default: the port's)")
	flags.StringVar(&options.Mainline, "mainline", "", "also list how the ported fix departs from its own original, `FIX`")
	flags.StringVar(&options.MainlineClone, "mainline-clone", "", "look up --mainline in the git clone `CLONE` (default: upstream)")
	flags.StringVar(&options.Style, "style", "", "link to bugs by the convention `NAME`: openjdk or git (default: detected from the tree)")
	flags.StringVar(&templateFile, "template", "", "fill in the template in `FILE`")
	flags.BoolVar(&printTemplate, "print-template", false, "print the built-in template, to start your own from")
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		template, err := report.Template(form)
		switch {
		case err != nil:
			return err
		case printTemplate:
			_, err = cmd.OutOrStdout().Write(template)
			return err
		case options.MainlineClone != "" && options.Mainline == "":
			return errors.New("--mainline-clone needs --mainline FIX")
		}
		name, own, err := workflow.Template(options.Dir, form, templateFile)
		if err != nil {
			return err
		} else if name != "" {
			template = own
		}
		facts, err := workflow.RFR(cmd.Context(), options)
		if err != nil {
			return err
		}
		words.Original = cmp.Or(words.Original, facts.FixURL)
		draft, err := report.RFR{
			Form: form, Words: words, Fix: facts.Fix, From: facts.From, IsOpenJDK: facts.IsOpenJDK, Required: facts.Required,
			Check: facts.Check, Mainline: facts.Mainline, Runs: facts.Runs, Besides: facts.Besides, LeftOut: facts.LeftOut,
		}.Draft(name, template)
		if err != nil {
			return err
		}
		defer adviseOn(facts, form, draft)
		return format.print(cmd.OutOrStdout(), draft, func(t *report.Terminal) { t.Draft(draft) })
	}
	return cmd
}

// adviseOn tells the author what to see to before sending a draft.
func adviseOn(facts *workflow.Facts, form string, draft *report.Draft) {
	for _, note := range facts.Notes {
		say(note)
	}
	for _, item := range facts.Check.Explained {
		isListed := slices.ContainsFunc(draft.Deviations, func(d report.Deviation) bool { return d.Path == item.Path && d.Line == item.Line })
		if item.Kind == conform.Warning && !isListed {
			say(fmt.Sprintf("look at %s:%d: %s", item.Path, item.Line, item.Text))
		}
	}
	if form == "pr" && facts.Required != "" {
		say("the draft ends with the repository's " + facts.RequiredPath + "; complete that yourself")
	}
	if draft.Blanks > 0 {
		say(fmt.Sprintf("blanks to fill in before you send this: %d", draft.Blanks))
	}
}
