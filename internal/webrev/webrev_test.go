package webrev

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"backport/patch"
)

// files is a webrev's content by name.
type files map[string]string

// with returns the files with some replaced. An empty text removes a file.
func (f files) with(changes files) files {
	f = maps.Clone(f)
	for name, content := range changes {
		if f[name] = content; content == "" {
			delete(f, name)
		}
	}
	return f
}

func (f files) fs(prefix string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[prefix+name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func (f files) zip(t *testing.T, prefix string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	if err := errors.Join(w.AddFS(f.fs(prefix)), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func page(label, link string, entries ...string) string {
	return "<html><table><tr><th>" + label + ":</th><td>\n<a href=\"" + link + "\">patch</a></td></tr></table>\n<b>Modified file</b>" +
		"<p><code>\n</code>\n" + strings.Join(entries, "</p>\n<p><code>\n</code>\n") + "</p></html>\n"
}

func span(path string) string { return `  <span class="file-modified">` + path + "</span>" }

const (
	edit        = "@@ -1,2 +1,2 @@\n-wheat\n+rye\n salt\n"
	editX       = "--- old/./x.c\t2020-02-03 04:05:06\n+++ new/./x.c\t2020-02-03 04:05:06\n" + edit
	skaraX      = "diff a/x.c b/x.c\n--- a/x.c\n+++ b/x.c\n" + edit
	skaraY      = "diff a/x.c b/d/y #1.c\n--- a/x.c\n+++ b/d/y #1.c\n"
	placeholder = "This file was too large to publish.\n"
	wholeX      = `modify x.c>x.c "wheat\nsalt\n">"rye\nsalt\n"`
)

func move(from, to string) string {
	return "--- old/" + from + "\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n--- /dev/null\n+++ new/" + to + "\n@@ -0,0 +1 @@\n+b\n"
}

func changeset(node, diff string) string {
	return "# HG changeset patch\n# User dev\n# Node ID " + node + "\nFix\n\n" + diff
}

func comparison(entries string) files { return files{comparisonFile: `{"files":[` + entries + `]}`} }

var (
	ksh = files{
		indexFile: page("Patch of changes", "ws.patch", "<b>x.c</b> "), "ws.patch": editX, "x.c.patch": editX,
		oldDir + "x.c": "wheat\nsalt\n", newDir + "x.c": "rye\nsalt\n",
	}
	skara = files{
		indexFile:        page("Patch of changes", "jdk.patch", span("x.c"), span("d/y #1.c")+" <i>(copied from x.c)</i>"),
		"jdk.patch":      skaraX + skaraY,
		"x.c.patch":      skaraX,
		"d/y #1.c.patch": skaraY,
	}
	skaraJSON = comparison(`{"filename":"x.c","status":"modified","patch":"@@ -1,1 +0,0 @@\n-a\n@@ -3,0 +2,1 @@\n+c\n@@ -4,1 +4,0 @@\n-e\n"},
		{"filename":"d\/y","previous_filename":"y","status":"renamed","patch":""},
		{"filename":"z","previous_filename":"x.c","status":"copied","patch":""},
		{"filename":"n","status":"added","patch":"@@ -0,0 +1,1 @@\n+a\n\\ No newline at end of file\n"},
		{"filename":"p.png","status":"deleted","binary":true}`)
)

// outline lists each file's operation and whole versions, or gives the error.
func outline(patches []*patch.Patch, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var all []string
	for _, p := range patches {
		var lines []string
		for _, f := range p.Files {
			line := fmt.Sprintf("%s %s>%s", f.Op, f.OldPath, f.NewPath)
			if f.MayBeCopy {
				line += "?"
			}
			if f.Binary != nil && f.Binary.Data == nil {
				line += " no data"
			}
			if f.Whole != nil {
				line += fmt.Sprintf(" %q>%q", f.Whole.Old, f.Whole.New)
			}
			lines = append(lines, line)
		}
		all = append(all, strings.Join(lines, ", "))
	}
	return strings.Join(all, " | ")
}

var formats = map[string]struct {
	files files
	want  string
}{
	"ksh":                   {ksh, wholeX},
	"ksh without raw files": {ksh.with(files{oldDir + "x.c": "", newDir + "x.c": ""}), "modify x.c>x.c"},
	"ksh, other old file":   {ksh.with(files{oldDir + "x.c": "oat\nsalt\n"}), "modify x.c>x.c"},
	"ksh, other new file":   {ksh.with(files{newDir + "x.c": "rye\nsalt\nmore\n"}), "modify x.c>x.c"},
	"ksh, binary and jar": {files{
		indexFile:  page("Patch of changes", "ws.patch", "<b>p</b>", "<font color=green><b>l.jar</b></font>", "<b>same</b>"),
		"ws.patch": "Binary files old/./p and new/./p differ\n", oldDir + "p": "\x00a", newDir + "p": "\x00b",
		newDir + "l.jar": "PK\x00", oldDir + "same": "s", newDir + "same": "s",
	}, `modify p>p "\x00a">"\x00b", add >l.jar "">"PK\x00"`},
	"ksh, rename and copy": {ksh.with(files{
		indexFile:  page("Patch of changes", "ws.patch", "<b>x.c</b>", "<b>c</b>  <i>(was x.c)</i>", "<b>s</b>  <i>(was r)</i>"),
		"ws.patch": editX + move("x.c", "c") + move("r", "s"),
	}), wholeX + `, copy x.c>c "a\n">"b\n", rename r>s? "a\n">"b\n"`},
	"ksh, changesets": {ksh.with(files{
		indexFile: page("Changeset", "ws.changeset", "<b>y.c</b> <i>(was x.c)</i>"), "ws.patch": "", newDir + "x.c": "", newDir + "y.c": "rye\n",
		"ws.changeset": changeset("1111", editX) +
			changeset("2222", "diff --git a/x.c b/y.c\nrename from x.c\nrename to y.c\n--- a/x.c\n+++ b/y.c\n@@ -1,2 +1 @@\n rye\n-salt\n"),
	}), wholeX + ` | rename x.c>y.c "rye\nsalt\n">"rye\n"`},
	"Skara":            {skara, "modify x.c>x.c, copy x.c>d/y #1.c"},
	"Skara, too large": {skara.with(files{"jdk.patch": placeholder}), "modify x.c>x.c, copy x.c>d/y #1.c"},
	"Skara, rename and binaries": {files{
		indexFile: page("Patch of changes", "jdk.patch", span("s")+" <i>(was r)</i>", span("p"), span("q")), "p": "\x00p", "q": placeholder,
		"jdk.patch": "diff a/r b/s\n--- a/r\n+++ b/s\ndiff a/p b/p\nBinary files /dev/null and p differ\ndiff a/q b/q\nBinary files /dev/null and q differ\n",
	}, `rename r>s, add >p "">"\x00p", add >q no data`},
	"JSON": {skaraJSON, "modify x.c>x.c, rename y>d/y, copy x.c>z, add >n, delete p.png> no data"},
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestEachFormatFromEachPlace(t *testing.T) {
	for name, c := range formats {
		t.Run(name, func(t *testing.T) {
			entry := indexFile
			if c.files[entry] == "" {
				entry = comparisonFile
			}
			dir := t.TempDir()
			content := c.files.fs("webrev/")
			content["w.ZIP"] = &fstest.MapFile{Data: c.files.zip(t, "1234567/webrev.01/")}
			content["download"] = &fstest.MapFile{Data: c.files.zip(t, "")}
			if err := os.CopyFS(dir, content); err != nil {
				t.Fatal(err)
			}
			listing := serve(t, http.FileServerFS(content))
			plain := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if file := content[r.URL.Path[1:]]; file != nil {
					_, _ = w.Write(file.Data)
				} else {
					http.NotFound(w, r)
				}
			}))
			locations := []string{dir}
			for _, top := range []string{dir, listing, plain} {
				for _, below := range []string{"webrev", "webrev/", "webrev/" + entry, "w.ZIP", "download"} {
					locations = append(locations, top+"/"+below)
				}
			}
			for _, location := range locations {
				if got := outline(Load(t.Context(), location)); got != c.want || !Is(location) {
					t.Errorf("%s (Is: %v)\ngot  %s\nwant %s", location, Is(location), got, c.want)
				}
			}
		})
	}
}

func loadFiles(t *testing.T, name string, f files) ([]*patch.Patch, error) {
	return loadFS(t.Context(), name, f.fs(""), newBudget())
}

func TestJSONLineNumbersAndMessage(t *testing.T) {
	patches, err := loadFiles(t, "00", skaraJSON.with(files{
		commitsFile: `[{"sha":"2222","commit":{"message":"Review"}},{"sha":"1111","commit":{"message":"1234567: Fix\n\nWhy."}}]`,
	}))
	if err != nil {
		t.Fatal(err)
	}
	p := patches[0]
	if got, want := fmt.Sprint(p.Files[0].Hunks), "[@@ -1,1 +0,0 @@\n-a\n @@ -2,0 +2,1 @@\n+c\n @@ -4,1 +3,0 @@\n-e\n]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, err := p.Files[0].Apply("a\nb\nd\ne\n"); got != "b\nc\nd\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if p.Subject != "1234567: Fix" || p.Body != "Why." || p.Commit != "" {
		t.Errorf("got %+v", p)
	}
}

func expectError(t *testing.T, got, want string) {
	t.Helper()
	if !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
		t.Errorf("got %s\nwant an error with %q", got, want)
	}
}

func TestBadWebrevs(t *testing.T) {
	for want, f := range map[string]files{
		"w: not a webrev":                   {indexFile: "<html>", "a.patch": editX, "b.patch": editX},
		"w/ws.patch: file does not exist":   ksh.with(files{"ws.patch": ""}),
		"w/ws.patch:3: the patch is cut":    ksh.with(files{"ws.patch": editX[:strings.LastIndex(editX, "\n+")+1]}),
		`lists "d/y #1.c"`:                  skara.with(files{"jdk.patch": skaraX}),
		`lists "l.jar"`:                     ksh.with(files{indexFile: page("Patch of changes", "ws.patch", "<b>l.jar</b>")}),
		"w/x.c.patch: the patch was too":    skara.with(files{"jdk.patch": placeholder, "x.c.patch": placeholder}),
		`"../ws.patch": file does not`:      ksh.with(files{indexFile: page("Patch of changes", "../ws.patch")}),
		"w/comparison.json:2: ":             {comparisonFile: "{\n\"files\":["},
		"w/comparison.json: no diff":        comparison(""),
		`"x": unknown status`:               comparison(`{"filename":"x","status":"gone"}`),
		`"x": its patch is missing`:         comparison(`{"filename":"x","status":"added"}`),
		`"x": a file's name is missing`:     comparison(`{"filename":"x","status":"renamed","patch":""}`),
		`"x": only its mode changed`:        comparison(`{"filename":"x","status":"modified","patch":""}`),
		`"x": line 1 of its patch: the pat`: comparison(`{"filename":"x","status":"modified","patch":"@@ -1,2 +1,0 @@\n-a\n"}`),
	} {
		expectError(t, outline(loadFiles(t, "w", f)), want)
	}
}

func TestIncrementalWebrevs(t *testing.T) {
	address := serve(t, http.FileServerFS(ksh.fs("00-01/")))
	expectError(t, outline(loadFiles(t, "jdk/7/00-01", skaraJSON)), "use the full one, 01")
	expectError(t, outline(loadFS(t.Context(), "w.zip", ksh.fs("webrev.01-02/"), newBudget())), "use the full one, webrev.02")
	expectError(t, outline(Load(t.Context(), address+"/00-01/")), "incremental")
	expectError(t, outline(Load(t.Context(), address+"/00-01/ws.patch")), "incremental")
}

func TestLocalFiles(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, files{"fix.patch": editX, "cut.zip": zipMagic, "w/" + indexFile: ksh[indexFile]}.fs("")); err != nil {
		t.Fatal(err)
	}
	for _, location := range []string{filepath.Join(dir, "fix.patch"), filepath.Join(dir, "absent.zip"), "-", "HEAD"} {
		if Is(location) {
			t.Errorf("%s counts as a webrev", location)
		}
	}
	if got := outline(Load(t.Context(), dir)); got != "modify x.c>x.c" {
		t.Errorf("a directory with one patch gives %s", got)
	}
	expectError(t, outline(Load(t.Context(), filepath.Join(dir, "cut.zip"))), "cut short")
	if err := os.Symlink("../fix.patch", filepath.Join(dir, "w", "ws.patch")); err != nil {
		t.Skip(err)
	}
	expectError(t, outline(Load(t.Context(), filepath.Join(dir, "w"))), "escapes")
}

func TestServers(t *testing.T) {
	ctx, giveUp := context.WithCancelCause(t.Context())
	mux := http.NewServeMux()
	mux.Handle("/w/", http.FileServerFS(ksh.fs("w/")))
	mux.Handle("/moved", http.RedirectHandler("/w/", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		fmt.Fprint(w, editX)
	})
	mux.HandleFunc("/stalled", func(_ http.ResponseWriter, r *http.Request) {
		giveUp(errors.New("out of time"))
		<-r.Context().Done()
	})
	address := serve(t, mux)
	for path, want := range map[string]string{"/moved": wholeX, "/w/ws.patch?raw": "modify x.c>x.c"} {
		if got := outline(Load(ctx, address+path)); got != want {
			t.Errorf("%s gives %s", path, got)
		}
	}
	for path, want := range map[string]string{
		"/absent": "404 Not Found", "/broken": "502", "/loop": "redirects", "/cut": "unexpected EOF", "/?repo=jdk&pr=1&range=00": "comparison.json",
	} {
		expectError(t, outline(Load(ctx, address+path)), want)
	}
	expectError(t, outline(Load(ctx, strings.Replace(address, "//", "//dev:secret@", 1)+"/absent")), "dev:xxxxx@")
	expectError(t, outline(Load(ctx, address+"/stalled")), "out of time")
}

func TestSizeLimit(t *testing.T) {
	small := func() *budget {
		b := new(budget)
		b.left.Store(10_000)
		return b
	}
	bomb := ksh.with(files{oldDir + "x.c": strings.Repeat("x", 6000), newDir + "x.c": strings.Repeat("x", 6000)}).zip(t, "")
	expectError(t, outline(loadZip(t.Context(), "w.zip", bytes.NewReader(bomb), int64(len(bomb)), small())), "limit")
	endless := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = fmt.Fprint(w, editX)
		}
	}))
	expectError(t, outline(loadURL(t.Context(), endless+"/fix.patch", small())), "limit")
}

// FuzzLoad takes a webrev as names and contents, all parted by \x01.
func FuzzLoad(f *testing.F) {
	for _, c := range formats {
		var parts []string
		for name, content := range c.files {
			parts = append(parts, name, content)
		}
		f.Add(strings.Join(parts, "\x01"))
	}
	f.Fuzz(func(t *testing.T, input string) {
		content := files{}
		for parts := strings.Split(input, "\x01"); len(parts) >= 2; parts = parts[2:] {
			content[parts[0]] = parts[1]
		}
		patches, err := loadFiles(t, "w", content)
		if (err == nil) == (len(patches) == 0) {
			t.Fatalf("got %d patches and %v", len(patches), err)
		}
		for _, file := range filesOf(patches) {
			if (file.OldPath == "") != (file.Op == patch.Add) || (file.NewPath == "") != (file.Op == patch.Delete) {
				t.Fatalf("bad paths: %+v", file)
			}
			if file.Whole == nil {
				continue
			}
			if got, err := file.Apply(file.Whole.Old); err != nil || got != file.Whole.New {
				t.Fatalf("%+v gives %q, %v; want %q", file, got, err, file.Whole.New)
			}
		}
	})
}
