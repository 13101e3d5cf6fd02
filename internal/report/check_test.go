package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"backport/internal/conform"
	"backport/internal/text"
	"backport/patch"
)

// hostile is text that would be markup in a page, a comment or a terminal.
const hostile = "</title></td><img src=x><script>document.title='ran'</script> ``` @team \x1b[2J"

func hostileCheck() Check {
	rows := []conform.Row{{Sign: "+", Text: hostile, Marks: []text.Span{{Start: 13, End: 24}}}}
	item := func(kind conform.Kind) conform.Item {
		return conform.Item{Kind: kind, Path: hostile, Line: 3, Text: hostile, Rule: hostile, Original: rows, Backport: rows}
	}
	return Check{Original: []*patch.Patch{{Subject: hostile}}, Report: &conform.Report{
		Target: hostile, PlacementChecked: true, Files: 1,
		Findings:  []conform.Item{item(conform.Altered), item(conform.Missing)},
		Explained: []conform.Item{item(conform.Dropped), item(conform.Rewritten)},
	}}
}

func printed(t *testing.T, words func(*Terminal)) string {
	t.Helper()
	var out strings.Builder
	terminal := NewTerminal(&out)
	words(terminal)
	if err := terminal.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCheckInTerminalShowsCaveatsAndFoldsTheRest(t *testing.T) {
	out := printed(t, func(terminal *Terminal) { terminal.Check(hostileCheck()) })
	if strings.Contains(out, "\x1b") || !strings.Contains(out, "\ndropped ") || strings.Contains(out, "\nrewritten ") {
		t.Error(out)
	}
}

func TestMarkdownKeepsTextInCode(t *testing.T) {
	out := printed(t, func(terminal *Terminal) { terminal.CheckMarkdown(hostileCheck()) })
	// No run of four backticks is in the text, so those alone open and close code.
	for i, piece := range strings.Split(out, "````") {
		if i%2 == 0 && strings.ContainsAny(piece, "@`\x1b") {
			t.Errorf("outside code: %q", piece)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	c := hostileCheck()
	c.Findings = slices.Repeat(c.Findings, 500)
	out := printed(t, func(terminal *Terminal) { terminal.CheckMarkdown(c) })
	if len(out) > 65536 || !strings.Contains(out, "1000 findings") || !strings.Contains(out, "more do not fit") {
		t.Errorf("%d bytes, ending in %s", len(out), out[len(out)-300:])
	}
}

// driver opens the page in a frame, presses keys, and writes down what it sees.
const driver = `<!doctype html><pre id="log"></pre><iframe src="/page" width="1000" height="300" onload="drive(this.contentWindow)"></iframe>
<script>
function drive(page) {
  const doc = page.document, one = (selector) => doc.querySelector(selector), seen = [];
  const press = (key) => doc.body.dispatchEvent(new page.KeyboardEvent("keydown", { key, bubbles: true }));
  const colour = () => page.getComputedStyle(doc.body).backgroundColor;
  seen.push("injected=" + doc.querySelectorAll("img, main script, header script").length, "verdict=" + one("h1").textContent);
  seen.push("marked=" + (one("mark").textContent === "\x3cimg src=x>"));
  const [left, right] = [...doc.querySelectorAll("table")].map((table) => table.getBoundingClientRect());
  seen.push("beside=" + (left.top === right.top && left.right <= right.left), "folded=" + !one("#explained").open);
  for (const key of "nnnnpk") {
    press(key);
    seen.push(key + "=" + doc.activeElement.querySelector(".kind").textContent);
  }
  press("e");
  const before = colour();
  press("t");
  seen.push("unfolded=" + one("#explained").open, "recoloured=" + (colour() !== before), "at=" + one("#position").textContent);
  document.getElementById("log").textContent = seen.join(" ");
}
</script>`

func TestPageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	page := hostileCheck().HTML()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, driver)
		case "/page":
			fmt.Fprintf(w, "%s", page)
		case "/favicon.ico":
		default:
			t.Errorf("the page loads %s", r.URL)
		}
	}))
	defer server.Close()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", server.URL,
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
	const want = "injected=0 verdict=Needs review marked=true beside=true folded=true " +
		"n=altered n=missing n=dropped n=dropped p=missing k=altered unfolded=true recoloured=true at=1 of 3"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
