package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestManualFollowsCobrasHelp(t *testing.T) {
	help := func(args ...string) (string, error) {
		root := &cobra.Command{Use: "backport", Example: "  backport bake"}
		bake := &cobra.Command{
			Use: "bake LOAF", Short: "Bake a loaf", Long: "Bake by the\n.oven file.\n\nExit status: 0.",
			Example: `  backport bake 'a\b'`, Run: func(*cobra.Command, []string) {},
		}
		bake.Flags().StringP("heat", "t", "", "heat to `DEGREES`")
		root.AddCommand(bake)
		var out strings.Builder
		root.SetOut(&out)
		root.SetArgs(args)
		err := root.Execute()
		return out.String(), err
	}
	pages := files{}
	if err := (manual{backport: help, version: "1.0"}).add(pages, nil, "bake"); err != nil || len(pages) != 2 {
		t.Fatalf("%d pages, %v", len(pages), err)
	}
	for name, wanted := range map[string][]string{
		"backport": {".BR backport\\-bake (1)\nBake a loaf\n"},
		"backport-bake": {
			"backport\\-bake \\- Bake a loaf\n", ".nf\nbackport bake LOAF [flags]\n.fi\n", "\n\\&.oven file.\n.PP\nExit",
			".B \\-t, \\-\\-heat DEGREES\nheat to DEGREES\n", `backport bake \(aqa\eb\(aq`,
		},
	} {
		for _, want := range wanted {
			if page := string(pages["man/man1/"+name+".1"].data); !strings.Contains(page, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, page)
			}
		}
	}
}

func TestArchivesKeepTheProgramExecutable(t *testing.T) {
	content := files{"backport": {[]byte("program"), 0o755}}
	expect := func(name string, mode fs.FileMode, r io.Reader) {
		t.Helper()
		if data := must(io.ReadAll(r)); name != "dir/backport" || mode != 0o755 || string(data) != "program" {
			t.Errorf("got %s, %v, %q", name, mode, data)
		}
	}
	tarred := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(content.tarGz("dir", time.Now()))))))
	header := must(tarred.Next())
	expect(header.Name, header.FileInfo().Mode(), tarred)

	zipped := must(content.zip("dir", time.Now()))
	entry := must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))).File[0]
	expect(entry.Name, entry.Mode(), must(entry.Open()))
}
