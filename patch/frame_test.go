package patch

import (
	"strings"
	"testing"
)

var oat = Diff(&Version{Path: "lib/x.c", Data: "wheat\n"}, &Version{Path: "lib/x.c", Data: "rye\noat\n"})

const oatStat = " lib/x.c | 3 ++-\n 1 file changed, 2 insertions(+), 1 deletion(-)\n"

func writtenAs(t *testing.T, p *Patch, files ...*File) string {
	t.Helper()
	var out strings.Builder
	if err := p.WriteAs(&out, files); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWriteAsKeepsTheFrame(t *testing.T) {
	const (
		dep3  = "Description: Use rye\n It is darker. \nOrigin: upstream\nForwarded: not-needed\n\n"
		latin = mailTop + "Content-Type: text/plain; charset=ISO-8859-1\n\nCaf\xe9\n"
	)
	for name, c := range map[string]struct{ input, header, footer string }{
		"bare":       {gitDiff, "", ""},
		"mail":       {gitMail, mailTop + "\nIt is darker.\n---\n" + oatStat + "\n", "-- \n2.39.5\n\n"},
		"saved":      {strings.ReplaceAll(gitMail, "\n", "\r\n"), mailTop + "\nIt is darker.\n---\n" + oatStat + "\n", "-- \n2.39.5\n\n"},
		"note above": {"Backport of:\n\n" + mailTop + "\n" + gitDiff, "Backport of:\n\n" + mailTop + "\n", ""},
		"Latin-1":    {latin + gitDiff, latin, ""},
		"DEP-3":      {dep3 + quiltDiff, dep3, ""},
		"export":     {export + gitDiff, export, ""},
		"log":        {logTop + gitDiff, logTop, ""},
		"summary":    {dep3 + " y | 0\n 1 file changed\n create mode 100644 y\nCVE: none\n" + gitDiff, dep3 + oatStat + "CVE: none\n", ""},
		"true":       {"---\n .../x.c |    3 ++-\n" + oatStat[len(" lib/x.c | 3 ++-\n"):] + gitDiff, "---\n .../x.c |    3 ++-\n" + oatStat[len(" lib/x.c | 3 ++-\n"):], ""},
		"quotation":  {mailTop + "\n" + hunkOfX(addHunk) + stat + gitDiff, mailTop + "\n" + hunkOfX("> "+addHunk) + "---\n" + oatStat + "\n", ""},
		"attachment": {commitCases["attached mail"], mailTop + "\nIt is darker.\n---\n" + oatStat + "\n", "-- \n2.39.5\n\n"},
	} {
		if got, want := writtenAs(t, mustRead(t, c.input)[0], oat), c.header+written(t, oat)+c.footer; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestWriteAsMakesAMailOfACommit(t *testing.T) {
	for _, author := range []string{"Upstream Dev <dev@example.invalid>", "Zoë, Dev <dev@example.invalid>", `J. "D" Dev <dev@example.invalid>`} {
		p := mustRead(t, commitCases["base64"])[0]
		p.Author, p.Subject, p.Body = author, "Rye\rCc: for café", "Größer.\n\nSigned-off-by: Dev"
		got := mustRead(t, writtenAs(t, p, oat))[0]
		if got.Commit != commit || got.Author != author || !got.Date.Equal(p.Date) || got.Subject != p.Subject || got.Body != p.Body || got.LeftOut != nil {
			t.Errorf("got %+v", got)
		}
	}
}

func TestWriteAsWritesNothingForNoChange(t *testing.T) {
	if got := writtenAs(t, mustRead(t, gitMail)[0], nil); got != "" {
		t.Errorf("got %q", got)
	}
}
