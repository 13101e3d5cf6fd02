package patch

import (
	"encoding/base64"
	"errors"
	"fmt"
	"mime/quotedprintable"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	ryeHunk = "@@ -1,3 +1,3 @@ int bake()\n flour\n-wheat\n+rye\n salt\n"
	addHunk = "@@ -0,0 +1 @@\n+rye\n"
	delHunk = "@@ -1 +0,0 @@\n-rye\n"
	gitDiff = "diff --git a/src/x.c b/src/x.c\nindex 1111111..2222222 100644\n--- a/src/x.c\n+++ b/src/x.c\n" + ryeHunk
	stat    = "---\n src/x.c | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n\n"
	commit  = "0123456789abcdef0123456789abcdef01234567"
	fields  = "From: Upstream Dev <dev@example.invalid>\nDate: Mon, 3 Feb 2020 04:05:06 +0100\nSubject: [PATCH v2 1/2] Use\n rye\n"
	mailTop = "From " + commit + " Mon Sep 17 00:00:00 2001\n" + fields
	gitMail = mailTop + "\nIt is darker.\n" + stat + gitDiff + "-- \n2.39.5\n\n"
	export  = "# HG changeset patch\n# User Upstream Dev <dev@example.invalid>\n# Date 1580699106 -3600\n# Node ID " + commit +
		"\n# Parent  1111111111111111111111111111111111111111\nUse rye\nIt is darker.\n\n"
	logTop = "commit " + commit + " (HEAD -> main)\nAuthor: Upstream Dev <dev@example.invalid>\n" +
		"Date:   Mon Feb 3 04:05:06 2020 +0100\n\n    Use rye\n    \n    It is darker.\n\n"
	epoch = "\t1970-01-01 01:00:00.000000000 +0100\n"
	today = "\t2020-02-03 04:05:06.000000000 +0100\n"
)

const (
	contextNames = "*** a/src/x.c\n--- b/src/x.c\n"
	contextDiff  = contextNames + "*************** int bake()\n*** 1,3 ****\n  flour\n! wheat\n  salt\n--- 1,3 ----\n  flour\n! rye\n  salt\n"
	quiltDiff    = "Index: pkg/src/x.c\n====\n--- pkg.orig/src/x.c\n+++ pkg/src/x.c\n" + ryeHunk
)

func properties(name, change string) string {
	return "Property changes on: " + name + "\n____\n" + change + "\n## -0,0 +1 ##\n+*\n\\ No newline at end of property\n"
}

func unified(before, after, hunks string) string {
	return "--- " + strings.TrimSuffix(before, "\n") + "\n+++ " + strings.TrimSuffix(after, "\n") + "\n" + hunks
}

func mustRead(t testing.TB, input string) []*Patch {
	t.Helper()
	patches, err := Read("fix", []byte(input))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, input)
	}
	return patches
}

// outline lists what the patches do to which files, with " | " between patches.
func outline(patches []*Patch) string {
	var all []string
	for _, p := range patches {
		var files []string
		for _, f := range p.Files {
			line := fmt.Sprintf("%s %s>%s", f.Op, f.OldPath, f.NewPath)
			if f.Binary != nil {
				line += " binary"
			}
			if f.changesMode() {
				line += fmt.Sprintf(" %o>%o", f.OldMode, f.NewMode)
			}
			files = append(files, line)
		}
		all = append(all, strings.Join(files, ", "))
	}
	return strings.Join(all, " | ")
}

const modifyX = "modify src/x.c>src/x.c"

var fileCases = map[string]struct{ input, want string }{
	"git":             {gitDiff, modifyX},
	"no prefix":       {"diff --git a/x a/x\n" + unified("a/x", "a/x", ryeHunk), "modify a/x>a/x"},
	"no prefix, add":  {"diff --git b/x b/x\nnew file mode 100644\n" + unified(devNull, "b/x", addHunk), "add >b/x"},
	"mnemonic prefix": {"diff --git i/src/x.c w/src/x.c\n" + unified("i/src/x.c", "w/src/x.c", ryeHunk), modifyX},
	"no index": {"diff --git a/new/y b/new/y\nnew file mode 100644\n" + unified(devNull, "b/new/y", addHunk) +
		"diff --git a/old/x b/new/x\n" + unified("a/old/x", "b/new/x", ryeHunk) +
		"diff --git a/old/r b/new/s\nrename from old/r\nrename to new/s\n", "add >y, modify x>x, rename r>s"},
	"rename with spaces": {"diff --git a/p b/q b/r s\nsimilarity index 100%\nrename from p b/q\nrename to r s\n", "rename p b/q>r s"},
	"copy and edit":      {"diff --git a/x b/y\ncopy from x\ncopy to y\n" + unified("a/x", "b/y", ryeHunk), "copy x>y"},
	"mode alone":         {"diff --git a/x b/x\nold mode 100664\nnew mode 100775\n", "modify x>x 100644>100755"},
	"empty file":         {"diff --git a/to do b/to do\ndeleted file mode 100644\nindex e69de29..0000000\n", "delete to do>"},
	"quoted":             {`diff --git "a/caf\351\t\"" "b/caf\351\t\""` + "\nnew file mode 100644\n", "add >caf\xe9\t\""},
	"binary note":        {"diff --git a/x b/x\nindex 1111111..2222222\nBinary files a/x and b/x differ\n", "modify x>x binary"},
	"change of type": {"diff --git a/x b/x\ndeleted file mode 100644\n" + unified("a/x", devNull, delHunk) +
		"diff --git a/x b/x\nnew file mode 120000\n" + unified(devNull, "b/x", addHunk), "delete x>, add >x"},
	"diff -ruN": {"diff -ruN foo.orig/d/n foo/d/n\n" + unified("foo.orig/d/n"+epoch, "foo/d/n"+today, addHunk) +
		"Binary files foo.orig/p and q and foo/p and q differ\n" +
		"diff -ruN foo.orig/o foo/o\n" + unified("foo.orig/o"+today, "foo/o\t1969-12-31 19:00:00 -0500", delHunk),
		"add >d/n, modify p and q>p and q binary, delete o>"},
	"emptied, not deleted": {unified("old/x"+today, "new/x"+today, delHunk), "modify x>x"},
	"epoch with content":   {unified("old/x"+epoch, "new/x"+epoch, ryeHunk), "modify x>x"},
	"old webrev":           {unified(devNull+today, "new/src/y"+today, addHunk), "add >src/y"},
	"backup file":          {unified("src/x.c.orig"+today, "src/x.c"+today, ryeHunk), modifyX},
	"edited copy":          {unified("./src/x.c"+today, "./src/x.c.new"+today, ryeHunk), modifyX},
	"expanded tabs":        {unified("a/src/x.c   2020-02-03 04:05:06", "b/src/x.c Mon Feb  3 04:05:06 2020", ryeHunk), modifyX},
	"subversion":           {"Index: b/y\n=====\n" + unified("b/y\t(nonexistent)", "b/y\t(working copy)", addHunk), "add >b/y"},
	"webrev": {"diff a/d/x b/e/x\n" + unified("a/d/x", "b/e/x", "") + "diff a/n b/n\n" + unified(devNull, "b/n", "") +
		"diff a/a/p b/a/p\nBinary files a/p and /dev/null differ\ndiff a/y b/y\n" + unified("a/y", "b/y", ryeHunk),
		"rename d/x>e/x, add >n, delete a/p> binary, modify y>y"},
	"mercurial binary": {export + "diff -r 1111 -r 2222 p.png\nBinary file p.png has changed\n", "modify p.png>p.png binary"},
	"unended context":  {strings.TrimSuffix(gitDiff, "\n"), modifyX},
	"unended, but its hash is right": {"diff --git a/x b/x\nnew file mode 100644\nindex 0000000..7898192\n" +
		unified(devNull, "b/x", "@@ -0,0 +1 @@\n+a"), "add >x"},
	"context diff":      {"diff -rc a/src/x.c b/src/x.c\n" + contextDiff + gitDiff, modifyX + " | " + modifyX},
	"context, new file": {"*** a/y" + epoch + "--- b/y" + today + "***************\n*** 0 ****\n--- 1 ----\n+ rye\n", "add >y"},
	"CVS": {"? notes\nIndex: src/x.c\n====\nRCS file: /cvs/src/x.c,v\nretrieving revision 1.1\ndiff -u -r1.1 x.c\n" + unified("x.c", "x.c", ryeHunk) +
		"Index: src/y\n====\nRCS file: src/y\ndiff -N src/y\n" + unified(devNull, "y", addHunk), modifyX + ", add >src/y"},
	"quilt in a mail": {mailTop + "\n" + quiltDiff + strings.ReplaceAll(quiltDiff, "x.c", "y.c"), modifyX + ", modify src/y.c>src/y.c"},
	"properties": {"Index: x\n====\n" + unified("x", "x", ryeHunk) + "\n" + properties("x", "Added: svn:executable") +
		"Index: d\n====\n" + unified("d", "d", "") + "\n" + properties("d", "Added: svn:ignore") + properties("y", "Deleted: svn:executable"),
		"modify x>x 100644>100755, modify y>y 100755>100644"},
	"svn diff --git":    {"Index: y\n====\ndiff --git a/y b/y\nnew file mode 10644\n" + unified("a/y\t(nonexistent)", "b/y\t(revision 2)", addHunk), "add >y"},
	"names edited":      {strings.Replace(gitDiff, "a/src/x.c b/src/x.c", "a/lib/x.cc b/lib/x.cc", 1), modifyX},
	"note above a hunk": {unified("a/src/x.c", "b/src/x.c", "Upstream-Status: Pending\n\n"+ryeHunk), modifyX},
	"only a backup":     {"Only in src: x.c.orig\n" + gitDiff + "Only in .: .pc\n", modifyX},
	"signature deleted": {gitDiff + "-- \n", modifyX},
	"subject wrapped":   {strings.Replace(gitMail, "\n rye", "\nthe rye", 1), modifyX},
	"empty commit":      {gitMail + mailTop + "\n" + gitMail + mailTop + "\n-- \n2.39.5\n", modifyX + " | " + modifyX},
	"binary note alone": {"Binary files old/p and new/p differ\n", "modify p>p binary"},
	"joined diffs":      {gitDiff + gitDiff, modifyX + " | " + modifyX},
	"prose around":      {"Try this:\n- it is small\n```diff\n" + gitDiff + "```\n\nThanks,\n- Dev\n", modifyX},
	"series":            {gitMail + gitMail, modifyX + " | " + modifyX},
	"cover letter":      {strings.Replace(mailTop, "1/2", "0/2", 1) + "\nInterdiff:\n" + unified("a/y", "b/y", ryeHunk) + "\n" + gitMail, modifyX},
	"changesets":        {export + gitDiff + export + unified("a/y", "b/y", ryeHunk), modifyX + " | modify y>y"},
	"quoted diff":       {mailTop + "\n" + unified("a/y", "b/y", ryeHunk) + "\nwas a test.\n" + stat + gitDiff, modifyX},
	"shortened mail":    {strings.Replace(gitMail, "1 file changed", "2 files changed", 1), modifyX},
	"log":               {logTop + unified("a/y", "b/y", ryeHunk) + "\n" + logTop + gitDiff, modifyX + " | modify y>y"},
	"reversed log by date": {logTop + unified("a/y", "b/y", ryeHunk) + "\n" + strings.Replace(logTop, "2020", "2025", 1) + gitDiff,
		"modify y>y | " + modifyX},
	"reversed log by hash": {logTop + gitDiff + unified("a/y", "b/y", ryeHunk) + "\n" + logTop +
		strings.Replace(gitDiff, "1111111..2222222", "2222222..3333333", 1), modifyX + ", modify y>y | " + modifyX},
}

func TestReadFiles(t *testing.T) {
	for name, c := range fileCases {
		t.Run(name, func(t *testing.T) {
			if got := outline(mustRead(t, c.input)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	utf16 := func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	}
	for name, c := range fileCases {
		crlf := strings.ReplaceAll(c.input, "\n", "\r\n")
		padded := c.input
		if strings.Contains(padded, "\n@@") {
			padded = regexp.MustCompile(`(?m).$`).ReplaceAllString(padded, "$0  ")
		}
		for form, input := range map[string]string{
			"BOM": "\ufeff" + c.input, "CRLF": crlf, "UTF-16": utf16(crlf), "empty lines": c.input + "\n\n",
			"padding": padded,
		} {
			if !reflect.DeepEqual(mustRead(t, input), mustRead(t, c.input)) {
				t.Errorf("%s reads differently with %s", name, form)
			}
		}
	}
}

func multipartMail(parts ...string) string {
	return "Content-Type: multipart/mixed; boundary=cut\n\n--cut\n" + strings.Join(parts, "\n--cut\n") + "\n--cut--\n"
}

func base64Part(content string) string {
	return "Content-Transfer-Encoding: BASE64\n\n" + base64.StdEncoding.EncodeToString([]byte(content)) + "\n"
}

func printable(content string) string {
	var out strings.Builder
	w := quotedprintable.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return "Content-Transfer-Encoding: quoted-printable\n\n" + out.String()
}

const reviewer = "From: Reviewer <reviewer@example.invalid>\nSubject: RFR\n"

var commitCases = map[string]string{
	"format-patch":     gitMail,
	"context diff":     mailTop + "\nIt is darker.\n\n" + contextDiff,
	"without diffstat": mailTop + "\nIt is darker.\n\n" + gitDiff,
	"show":             logTop + gitDiff,
	"show --stat":      strings.TrimSuffix(logTop, "\n") + stat + gitDiff,
	"export":           export + "diff -r 1111 -r 2222 src/x.c\n" + unified("a/src/x.c"+today, "b/src/x.c"+today, ryeHunk),
	"export --git":     export + gitDiff,
	"encoded header":   strings.NewReplacer("Upstream Dev", "=?UTF-8?q?Upstream=20Dev?=", " rye\n", " =?ISO-8859-1?B?cnll?=\n").Replace(gitMail),
	"base64":           mailTop + base64Part("It is darker.\n"+stat+gitDiff),
	"quoted-printable": mailTop + printable("It is darker.\n"+stat+gitDiff+"-- \n2.39.5\n"),
	"--attach":         mailTop + multipartMail("\nIt is darker.\n"+stat, "Content-Type: text/x-patch\n\n"+gitDiff),
	"attached mail":    reviewer + multipartMail("\nPlease review.", "Content-Type: text/html\n\n"+gitDiff, base64Part(gitMail)),
	"attached export":  reviewer + multipartMail("\nPlease review.", printable(export+gitDiff)),
	"inline export":    reviewer + "\nPlease review.\n\n" + export + gitDiff,
	"sent on behalf":   "From " + commit + " Mon Sep 17 00:00:00 2001\n" + reviewer + "\n" + fields + "\nIt is darker.\n" + stat + gitDiff,
}

func TestReadCommit(t *testing.T) {
	hunks := []Hunk{{1, 1, "int bake()", []Line{{Context, "flour\n"}, {Removed, "wheat\n"}, {Added, "rye\n"}, {Context, "salt\n"}}}}
	for name, input := range commitCases {
		t.Run(name, func(t *testing.T) {
			patches := mustRead(t, input)
			p := patches[0]
			got := []string{p.Commit, p.Author, p.Date.Format("2006-01-02 15:04:05 -0700"), p.Subject, p.Body, outline(patches)}
			want := []string{commit, "Upstream Dev <dev@example.invalid>", "2020-02-03 04:05:06 +0100", "Use rye", "It is darker.", modifyX}
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(p.Files[0].Hunks, hunks) {
				t.Errorf("got %q with %q", got, p.Files[0].Hunks)
			}
		})
	}
}

func TestSubjectKeepsItsOwnTags(t *testing.T) {
	for subject, want := range map[string]string{
		"[PATCH] [TESTBUG] x": "[TESTBUG] x", "Re: [list] [RFC PATCH 2/3] x": "x", "[PATCH] [macos] [patch] x": "[macos] [patch] x", "[8u] x": "[8u] x",
	} {
		if got := mustRead(t, "Subject: "+subject+"\n\n"+gitDiff)[0].Subject; got != want {
			t.Errorf("%q gives %q, want %q", subject, got, want)
		}
	}
}

func TestReadHunkText(t *testing.T) {
	for name, c := range map[string]struct{ hunk, before, after string }{
		"CRLF file":             {"@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r\n", "a\r\nb\r\n", "a\r\nc\r\n"},
		"lost space":            {"@@ -1,3 +1,3 @@\n\n-b\n+c\n\n", "\nb\n\n", "\nc\n\n"},
		"lines like headers":    {"@@ -1,2 +1,2 @@\n--- a/x\n+++ b/x\n z\n", "-- a/x\nz\n", "++ b/x\nz\n"},
		"line like signature":   {"@@ -1,2 +1 @@\n a\n-- \n-- \n2.39.5\n", "a\n- \n", "a\n"},
		"gains newline":         {"@@ -1 +1 @@\n-a\n\\ Kein Zeilenumbruch am Dateiende.\n+a\n", "a", "a\n"},
		"never has newline":     {"@@ -1,2 +1,2 @@\n-a\n+b\n c\n\\ No newline at end of file\n", "a\nc", "b\nc"},
		"no context":            {"@@ -0,0 +1 @@\n+a\n@@ -2 +2,0 @@\n-c\n", "b\nc\n", "a\nb\n"},
		"tab without its space": {"@@ -1,2 +1,2 @@f()\n\ta\n-b\n+c\n", "\ta\nb\n", "\ta\nc\n"},
		"blank context trimmed": {"@@ -1,3 +1,3 @@\n-b\n+c\n a\n", "b\na\n\n", "c\na\n\n"},
		"Latin-1":               {"@@ -1 +1 @@\n-\xe9\n+\xe8\n", "\xe9\n", "\xe8\n"},
	} {
		clean := unified("a/x", "b/x", c.hunk)
		for _, input := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n")} {
			if got, err := mustRead(t, input)[0].Files[0].Apply(c.before); got != c.after || err != nil {
				t.Errorf("%s: %q gives %q, %v", name, input, got, err)
			}
		}
	}
}

func hunkOfX(hunk string) string { return unified("a/x", "b/x", hunk) }

var errorCases = map[string]struct {
	input string
	line  int
	cause string
}{
	"empty":                {"\n", 0, "the input is empty"},
	"prose":                {"hello\n", 0, "no diff found"},
	"web page":             {"<html><td>--- a/x</td>\n", 0, "web page"},
	"gzip":                 {"\x1f\x8b\x08\x00", 0, "not text"},
	"colours":              {"\x1b[1mdiff --git a/x b/x\x1b[m\n", 1, "--no-color"},
	"quoted":               {"> --- a/x\n> +++ b/x\n> @@ -1 +1 @@\n", 0, "quoted"},
	"clean merge":          {"commit " + commit + "\nMerge: 1111111 2222222\n\n    Merge\n", 0, "--first-parent"},
	"combined":             {"diff --cc x\nindex 1111,2222..3333\n", 1, "--first-parent"},
	"normal diff":          {"3c3\n< a\n---\n> b\n", 1, "diff -u"},
	"only in":              {"Only in new: y\n" + hunkOfX(ryeHunk), 1, "-ruN"},
	"brief":                {gitDiff + "Files a/y and b/y differ\n", 10, "does not hold"},
	"cut in a hunk":        {strings.TrimSuffix(gitDiff, "+rye\n salt\n"), 5, "lacks 1 old and 2 new"},
	"cut in a line":        {hunkOfX("@@ -0,0 +1 @@\n+ry"), 4, "may be cut short"},
	"cut after index":      {"diff --git a/x b/x\nnew file mode 100644\nindex 0000000..1111111\n", 1, "no diff below"},
	"cut in a rename":      {"diff --git a/x b/y\nrename from x\n", 1, "incomplete"},
	"cut after a rename":   {"diff --git a/x b/y\nsimilarity index 90%\nrename from x\nrename to y\n", 1, "no diff below"},
	"cut after names":      {hunkOfX(""), 2, "no hunk follows"},
	"cut after command":    {hunkOfX(ryeHunk) + "diff -u a/y b/y\n", 8, "no diff below"},
	"cut after a diffstat": {mailTop + "\n" + stat, 9, "cut short"},
	"cut between changes":  {hunkOfX("@@ -1,6 +1,6 @@\n a\n-b\n+c\n d\n"), 3, "lacks 3 old and 3 new"},
	"cut before a change":  {hunkOfX("@@ -1,3 +1,3 @@\n a\n"), 3, "lacks 2 old and 2 new"},
	"no-break space":       {hunkOfX("@@ -1,2 +1,2 @@\n\u00a0a\n-b\n+c\n"), 4, "no-break"},
	"context, cut":         {strings.TrimSuffix(contextDiff, "! rye\n  salt\n"), 3, "do not agree"},
	"context, a side lost": {contextNames + "***************\n*** 1,2 ****\n  a\n! b\n--- 1 ----\n", 3, "do not agree"},
	"context, other sides": {strings.Replace(contextDiff, "salt", "sand", 1), 3, "do not agree"},
	"context, wrapped":     {strings.Replace(contextDiff, "! wheat", "! whe\nat", 1), 7, "wrapped"},
	"context, a line over": {contextDiff + "+ oat\n", 12, "belongs to no hunk"},
	"subversion's link":    {"Property changes on: x\n____\nAdded: svn:special\n", 3, "symbolic link"},
	"cut in a series":      {gitMail + mailTop + "\nIt is\n", 24, "cut short"},
	"cut attachment":       {strings.TrimSuffix(reviewer+multipartMail("\n"+gitDiff), "\n--cut--\n"), 15, "cut short"},
	"cut binary":           {"diff --git a/x b/x\nGIT binary patch\nliteral 5\nzcmZ\n", 2, "binary patch"},
	"huge binary":          {"diff --git a/x b/x\nGIT binary patch\nliteral 9999999999\nHcmV?d00001\n\n", 2, "limit"},
	"counts too small":     {hunkOfX(addHunk + "+oat\n"), 5, "too small"},
	"change after a gap":   {hunkOfX(ryeHunk + "\n+oat\n"), 9, "too small"},
	"counts too large":     {hunkOfX("@@ -1,3 +1,3 @@\n a\n-b\n+c\n") + hunkOfX(ryeHunk), 3, "too large"},
	"wrapped line":         {hunkOfX("@@ -1,2 +1,2 @@\n-a\n+b\nc\n d\n"), 6, "wrapped"},
	"wrapped last line":    {hunkOfX(addHunk + "bread\n"), 5, "wrapped"},
	"hunk without file":    {gitDiff + "and also\n" + ryeHunk, 11, "belongs to no file"},
	"rename without file":  {gitDiff + "\ufeffdiff --git a/x b/y\nrename from x\nrename to y\n", 11, "belongs to no file"},
	"CR alone":             {strings.ReplaceAll(gitDiff, "\n", "\r"), 1, "CR alone"},
	"padded lines":         {"--- a/x     \n+++ b/x     \n@@ -1 +1 @@ \n-a          \n+b          \n", 1, "trailing spaces"},
	"word diff":            {hunkOfX("@@ -1 +1 @@\n  [-a-]{+b+}\n"), 3, "--word-diff"},
	"merge, twice":         {strings.Repeat(strings.Replace(logTop, "HEAD -> main", "from 1111111", 1)+gitDiff, 2), 18, "--first-parent"},
	"newest first":         {strings.Replace(gitMail, "1111111..2222222", "2222222..3333333", 1) + gitMail, 0, "--reverse"},
	"bad hunk header":      {hunkOfX("@@ -1,x +1 @@\n"), 3, "damaged hunk header"},
	"misplaced marker":     {hunkOfX("@@ -0,0 +1,2 @@\n+a\n\\ No newline\n+b\n"), 5, "last line"},
	"add with context":     {unified(devNull, "b/x", ryeHunk), 1, "says to add"},
	"names disagree":       {"diff --git a/y b/y\nold mode 100644\nnew mode 100755\n" + hunkOfX(ryeHunk), 4, "disagree"},
	"bad mode":             {"diff --git a/x b/x\nnew file mode 040000\n", 2, "damaged header line"},
	"webrev's mode change": {"diff a/x b/x\n" + hunkOfX(""), 1, "mode"},
	"quotation or change":  {export + gitDiff + "\nwas a test.\n\n" + gitDiff, 19, "quotes a diff"},
	"two diffstats":        {mailTop + "\n" + stat + gitDiff + stat + gitDiff, 22, "second diffstat"},
	"flowed mail":          {reviewer + "Content-Type: text/plain; format=Flowed\n\n" + gitDiff, 9, "flowed"},
	"long name":            {unified(devNull, strings.Repeat("x", MaxPathLength+1), addHunk), 1, "limit"},
	"deep mail":            {strings.Repeat("Content-Type: message/rfc822\n\n", 99) + gitDiff, 2*MaxMailDepth + 3, "limit"},
}

func checkError(t *testing.T, input string, line int, cause string) {
	t.Helper()
	patches, err := Read("fix", []byte(input))
	var e *Error
	if !errors.As(err, &e) || patches != nil || e.Name != "fix" || e.Line != line || !strings.Contains(e.Cause.Error(), cause) {
		t.Errorf("got %q, %v; want %q at line %d", outline(patches), err, cause, line)
	}
}

func TestReadErrors(t *testing.T) {
	for name, c := range errorCases {
		t.Run(name, func(t *testing.T) { checkError(t, c.input, c.line, c.cause) })
	}
	checkError(t, "\n"+strings.Repeat("x", MaxLineLength+1), 2, "limit")
	checkError(t, strings.Repeat("\n", MaxLines+1), 0, "limit")
}

// A mail's diffstat lets no cut through its diff pass for a whole patch.
func TestNoCutOfAMailLosesAChange(t *testing.T) {
	whole := mailTop + "\n---\n x | 2 +-\n y | 4 ++--\n 2 files changed, 3 insertions(+), 3 deletions(-)\n\n" +
		gitDiff + strings.ReplaceAll(gitDiff, "x.c", "y.c") + "@@ -9 +9 @@\n-a\n+b\n"
	if doubts := mustRead(t, whole)[0].LeftOut; doubts != nil {
		t.Fatal(doubts)
	}
	for n := range len(whole) {
		if patches, err := Read("fix", []byte(whole[:n])); err == nil && patches[0].LeftOut == nil {
			t.Errorf("the first %d bytes read as %s", n, outline(patches))
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range fileCases {
		f.Add(c.input)
	}
	for _, input := range commitCases {
		f.Add(input)
	}
	for _, c := range errorCases {
		f.Add(c.input)
	}
	f.Add(written(f, Diff(&Version{Path: "x", Data: "\x00a"}, &Version{Path: "y", Data: "\x00b"})))
	f.Fuzz(func(t *testing.T, input string) {
		patches, err := Read("fix", []byte(input))
		if e := (*Error)(nil); err != nil && (!errors.As(err, &e) || patches != nil) || err == nil && len(patches) == 0 {
			t.Fatalf("got %v, %v", patches, err)
		}
		for _, p := range patches {
			for _, file := range p.Files {
				if (file.OldPath == "") != (file.Op == Add) || (file.NewPath == "") != (file.Op == Delete) {
					t.Fatalf("bad paths: %+v", file)
				}
				_, _ = file.Apply("flour\nwheat\nsalt\n")
				if file.Hunks == nil {
					continue
				}
				bare := &File{Op: Modify, OldPath: "x", NewPath: "x", Hunks: file.Hunks}
				if again := mustRead(t, written(t, bare))[0].Files[0]; !reflect.DeepEqual(again.Hunks, file.Hunks) {
					t.Fatalf("wrote %q, read %q", file.Hunks, again.Hunks)
				}
			}
		}
	})
}
