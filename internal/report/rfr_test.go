package report

import (
	"fmt"
	"strings"
	"testing"

	"backport/internal/conform"
	"backport/internal/note"
)

func drafted(t *testing.T, form string, check *conform.Report) *Draft {
	t.Helper()
	template, err := Template(form)
	if err != nil {
		t.Fatal(err)
	}
	draft, err := RFR{Form: form, Check: check, Required: "- [ ] I agree."}.Draft(form, template)
	if err != nil {
		t.Fatal(err)
	}
	return draft
}

func TestARequestSumsUpContext(t *testing.T) {
	context := conform.Item{Kind: conform.Drift, About: note.Context, Path: "a.c"}
	draft := drafted(t, "mail", &conform.Report{Explained: []conform.Item{{Kind: conform.Moved}, context, context}})
	if len(draft.Deviations) > 0 || draft.Clean || !strings.Contains(draft.Body, "differs only in file paths and context in 2 places.") {
		t.Errorf("%+v", draft)
	}
}

func TestAPullRequestFitsAndKeepsWhatIsSerious(t *testing.T) {
	check := &conform.Report{}
	for i := range 2000 {
		rows := conform.Side{{Sign: "+", Text: fmt.Sprint("call(", i, ");")}}
		check.Findings = append(check.Findings, conform.Item{Kind: conform.Extra, Path: "a.c", Line: i, Backport: rows})
	}
	check.Findings = append(check.Findings, conform.Item{Kind: conform.Missing, Path: "z.c", Text: "lost"})
	body := drafted(t, "pr", check).Body
	if len(body) > 65536 || !strings.Contains(body, "z.c") || !strings.Contains(body, "more differences did not fit") || !strings.HasSuffix(body, "I agree.\n") {
		t.Errorf("%d bytes, ending in %s", len(body), body[len(body)-300:])
	}
}
