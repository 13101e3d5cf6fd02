package report

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"backport/internal/conform"
)

// largeCheck has findings of three kinds in three files, the least serious first.
func largeCheck() Check {
	c := hostileCheck()
	side := func(added ...string) (rows conform.Side) {
		for i := range 12 {
			rows = append(rows, conform.Row{Sign: " ", Line: i + 1, Text: fmt.Sprint("context ", i), Folded: i < 4})
			for _, line := range added[:len(added)*min(max(i-5, 0), 1)] {
				rows, added = append(rows, conform.Row{Sign: "+", Line: 50, Text: line, Differs: true}), nil
			}
		}
		return rows
	}
	for i, kind := range []conform.Kind{conform.Extra, conform.Extra, conform.Extra, conform.Extra, conform.Broken} {
		c.Findings = append(c.Findings, conform.Item{
			Kind: kind, Path: fmt.Sprintf("dir/f%d.c", i%2), Line: i + 1, Text: "differs",
			Original: side(strings.Repeat("long", 100), "more"), Backport: side("\ttabbed "),
		})
	}
	c.Findings = append(c.Findings, conform.Item{Kind: conform.Extra, Path: "dir/new.c", IsWholeFile: true, Backport: side("whole")})
	return c
}

func TestPageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	page := largeCheck().HTML()
	if strings.Contains(string(page), "light-dark(") {
		t.Error("older browsers lack light-dark()")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/drive_page.html")
		case "/page":
			fmt.Fprintf(w, "%s", page)
		case "/favicon.ico":
		default:
			t.Errorf("the page loads %s", r.URL)
		}
	}))
	defer server.Close()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=20000", "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium's sandbox refuses root
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(string(dom), `<pre id="log">`)
	got, _, _ = strings.Cut(got, "</pre>")
	const want = `injected: 0
marked: <img src=x>
order: altered missing broken extra extra extra extra extra dropped
index: dir/f0.c=3 dir/f1.c=2 dir/new.c=1
aligned: true
white space: tab space
folded context: 4 rows, then 0
whole file: folded, full width
nnnp: 1 2 3 2
n after scrolling: 6
p after scrolling: 5
by kind: 5
by kind and file: 2
by search: 1
r: read, folded, at 2
after a reload: read, dark
link: 6
at 360: no overflow, stacked, clear of the toolbar
`
	if got = html.UnescapeString(got); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
