package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A manual makes manual pages of the program's help. Those of cobra/doc lose the
// names of the flags' values, which the descriptions refer to.
type manual struct {
	backport func(args ...string) (string, error)
	version  string
	date     time.Time
}

var (
	section = regexp.MustCompile(`(?m)^(Usage|Examples|Available Commands|Flags):\n((?:  .*\n)+)`)
	item    = regexp.MustCompile(`(?m)^ +(\S.*?)  +(\S.*)$`)
	command = regexp.MustCompile(`(?m)^  (\S+) +(\S.*)$`)

	// roff keeps text from being read as requests, and dashes and quotes typeable.
	roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n.", "\n\\&.", "\n\n", "\n.PP\n").Replace
)

// add adds the pages of the command that args name, and of those below it.
func (m manual) add(to files, args []string, summary string) error {
	help, err := m.backport(append(slices.Clip(args), "--help")...)
	if err != nil {
		return err
	}
	name := strings.Join(append([]string{"backport"}, args...), "-")
	description, _, _ := strings.Cut(help, "\n\nUsage:\n")
	sections := map[string]string{}
	for _, found := range section.FindAllStringSubmatch(help, -1) {
		sections[found[1]] = found[2]
	}
	verbatim := func(title string) string {
		return ".nf" + roff(strings.ReplaceAll("\n"+sections[title], "\n  ", "\n")) + ".fi\n"
	}

	page := fmt.Appendf(nil, ".TH %s 1 %s \"backport %s\"\n.nh\n.ad l\n", roff(strings.ToUpper(name)), m.date.Format(time.DateOnly), m.version)
	page = fmt.Appendf(page, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n%s", roff(name), roff(summary), verbatim("Usage"))
	page = fmt.Appendf(page, ".SH DESCRIPTION%s\n", roff("\n"+description))
	heading := ".SH COMMANDS\n"
	for _, sub := range command.FindAllStringSubmatch(sections["Available Commands"], -1) {
		if sub[1] == "help" || sub[1] == "completion" {
			continue
		}
		page, heading = fmt.Appendf(page, "%s.TP\n.BR %s (1)%s\n", heading, roff(name+"-"+sub[1]), roff("\n"+sub[2])), ""
		if err := m.add(to, append(slices.Clip(args), sub[1]), sub[2]); err != nil {
			return err
		}
	}
	page = append(page, ".SH OPTIONS\n"...)
	for _, flag := range item.FindAllStringSubmatch(sections["Flags"], -1) {
		page = fmt.Appendf(page, ".TP\n.B %s%s\n", roff(flag[1]), roff("\n"+flag[2]))
	}
	page = fmt.Appendf(page, ".SH EXAMPLES\n%s", verbatim("Examples"))
	if len(args) > 0 {
		page = append(page, ".SH SEE ALSO\n.BR backport (1)\n"...)
	}
	to["man/man1/"+name+".1"] = file{page, 0o644}
	return nil
}
