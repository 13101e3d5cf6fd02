package compile_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"backport/internal/compile"
	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

// files is a tree's content by path. An empty text is no file.
type files map[string]string

// outline compiles a made-up project after a port, and sums up the report.
func outline(t *testing.T, before, port files) string {
	t.Helper()
	root, after := gittest.TempDir(t), maps.Clone(before)
	maps.Copy(after, port)
	maps.DeleteFunc(after, func(_, data string) bool { return data == "" })
	for name, data := range after {
		gittest.Write(t, root, name, strings.ReplaceAll(data, "$ROOT", root))
	}
	version := func(data string) *tree.File {
		if data == "" {
			return nil
		}
		return &tree.File{Data: data, Mode: patch.Regular}
	}
	request := compile.Request{
		Root: root, After: tree.Dir(root), Limit: 5 * time.Minute, Progress: io.Discard,
		Files:     func() []string { return slices.Sorted(maps.Keys(after)) },
		IsTracked: func(string) bool { return false }, IsTest: func(name string) bool { return strings.HasPrefix(name, "test/") },
	}
	var back []tree.Change
	for _, name := range slices.Sorted(maps.Keys(port)) {
		request.Changes = append(request.Changes, tree.Change{Path: name, Before: version(before[name]), After: version(port[name])})
		back = append(back, tree.Change{Path: name, After: version(before[name])})
	}
	request.Before = tree.Overlay(request.After, back)
	report, err := compile.Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", report)
	var said []string
	for _, e := range report.Errors {
		said = append(said, fmt.Sprintf("%s:%d", e.Path, e.Line))
	}
	for _, file := range report.Unchecked {
		if len(report.Errors) == 0 {
			said = append(said, "unchecked "+file.Path)
		}
	}
	return strings.Join(slices.Compact(said), ", ")
}

type trial struct {
	name   string
	more   files // of the tree before the port
	port   files
	report string
}

func try(t *testing.T, program string, project files, trials []trial) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program, "is not on PATH")
	}
	t.Parallel()
	for _, c := range trials {
		t.Run(c.name, func(t *testing.T) {
			before := maps.Clone(project)
			maps.Copy(before, c.more)
			if got := outline(t, before, c.port); got != c.report {
				t.Errorf("got %q, want %q", got, c.report)
			}
		})
	}
}

func TestJava(t *testing.T) {
	pool := func(body string) string { return "package core;\npublic class Pool {\n" + body + "\n}\n" }
	const room, name = "  public int room() { return 1; }", "lib/src/core/Pool.java"
	try(t, "javac", files{
		name:                    pool(room),
		"app/src/app/User.java": "package app;\nimport core.Pool;\nclass User {\n  int left = new Pool().room();\n}\n",
	}, []trial{
		{"sound", nil, files{name: pool("  public int room() { return 2; }"), "NEWS": "More room.\n"}, "unchecked NEWS"},
		{"type", nil, files{name: pool(`  public int room() { return "two"; }`)}, name + ":3"},
		{"user in another root", nil, files{name: pool("  public long room() { return 1; }")}, "app/src/app/User.java:4"},
		{"deleted", nil, files{name: ""}, "app/src/app/User.java:2, app/src/app/User.java:4"},
		{"old error", files{name: pool(room + "\n  Absent a;")}, files{name: pool(room + "\n  int b;\n  Absent a;")}, "unchecked " + name},
		{"new error beside an old one", files{name: pool(room + "\n  Absent a;")}, files{name: pool(room + "\n  int b = c;\n  Absent a;")}, name + ":4"},
		{
			"library", files{"test/A.java": "import org.absent.Unit;\nclass A {}\n"},
			files{"test/B.java": "import org.absent.Unit;\nclass B { Unit unit; }\n"}, "unchecked test/B.java",
		},
		{"unknown package", nil, files{"test/B.java": "import org.absent.Unit;\nclass B {}\n"}, "test/B.java:1"},
		{
			"the project's release", files{"lib/pom.xml": "<release>8</release>\n"},
			files{name: pool(room + "\n  Object all = java.util.List.of();")}, name + ":4",
		},
	})
}

func TestGo(t *testing.T) {
	const room = "package pool\n\nfunc Room() int { return 1 }\n"
	try(t, "go", files{
		"go.mod":           "module example.invalid/m\n\ngo 1.21\n",
		"pool/pool.go":     room,
		"user/use_test.go": "package user\n\nimport \"example.invalid/m/pool\"\n\nvar left int = pool.Room()\n",
	}, []trial{
		{"sound", nil, files{"pool/pool.go": room + "\nfunc Spare() {}\n", "fresh/a.go": "package fresh\n"}, ""},
		{"user's test", nil, files{"pool/pool.go": "package pool\n\nfunc Room() int64 { return 1 }\n"}, "user/use_test.go:5"},
		{"new package", nil, files{"fresh/a.go": "package fresh\n\nvar a = b\n"}, "fresh/a.go:3"},
		{"old error", files{"pool/pool.go": room + "\nvar a = b\n"}, files{"pool/pool.go": room + "\nvar c int\nvar a = b\n"}, "unchecked pool/pool.go"},
		{"other platform", nil, files{"pool/pool_plan9.go": "package pool\n\nvar a = b\n"}, "unchecked pool/pool_plan9.go"},
	})
}

func TestC(t *testing.T) {
	database, err := json.Marshal([]map[string]any{
		{"directory": "$ROOT/build", "file": "../src/user.c", "command": `cc -I ../include "-DNAME=\"a b\"" -MD -MF user.d -o user.o -c ../src/user.c`},
	})
	if err != nil {
		t.Fatal(err)
	}
	const user = "#include \"pool.h\"\nconst char *name = NAME;\nint left(void) { return room(); }\n"
	try(t, "cc", files{"build/compile_commands.json": string(database), "include/pool.h": "int room(void);\n", "src/user.c": user}, []trial{
		{"sound", nil, files{"include/pool.h": "int room(void);\nint spare(void);\n", "src/fresh.c": "#include \"pool.h\"\n"}, ""},
		{"header's user", nil, files{"include/pool.h": "int room(int size);\n"}, "src/user.c:3"},
		{"new file", nil, files{"src/fresh.c": "int a = b;\n"}, "src/fresh.c:1"},
		{"undeclared function", nil, files{"src/user.c": user + "int more(void) { return spare(); }\n"}, "src/user.c:4"},
		{"header that nobody includes", nil, files{"include/spare.h": "int a = b;\n"}, "unchecked include/spare.h"},
		{"old error", files{"include/pool.h": "int room(int size);\n"}, files{"include/pool.h": "int room(int size);\nint a;\n"}, "unchecked include/pool.h"},
		{
			"database from the patch", nil, files{"src/user.c": user + "int a = b;\n", "build/compile_commands.json": string(database) + "\n"},
			"unchecked build/compile_commands.json, unchecked src/user.c",
		},
	})
}

func TestPython(t *testing.T) {
	const room = "def room():\n    return 1\n"
	try(t, "python3", files{"app/__init__.py": "\n", "app/pool.py": room, "app/user.py": "from app.pool import room\n"}, []trial{
		{"sound, and not run", nil, files{"app/pool.py": "import absent\nfrom . import user\nraise SystemExit(1)\n" + room}, ""},
		{"syntax", nil, files{"app/pool.py": "def room(:\n"}, "app/pool.py:1"},
		{"name", nil, files{"app/pool.py": "def room():\n    return [size for _ in ()]\n"}, "app/pool.py:2"},
		{"user", nil, files{"app/pool.py": "def spare():\n    return 1\n"}, "app/user.py:1"},
		{"annotation", nil, files{"app/pool.py": "from __future__ import annotations\ndef room() -> Size: pass\n"}, "app/pool.py:2"},
		{"module", nil, files{"app/pool.py": "from .absent import size\n" + room}, "app/pool.py:1"},
	})
}

func TestRust(t *testing.T) {
	try(t, "cargo", files{
		"Cargo.toml":  "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/lib.rs":  "mod pool;\npub fn left() -> u8 { pool::room() }\n",
		"src/pool.rs": "pub fn room() -> u8 { 1 }\n",
	}, []trial{
		{"sound", nil, files{"src/pool.rs": "pub fn room() -> u8 { 2 }\n", "src/stray.rs": "fn\n"}, "unchecked src/stray.rs"},
		{"user", nil, files{"src/pool.rs": "pub fn room() -> u16 { 1 }\n"}, "src/lib.rs:2"},
		{"old error", files{"src/pool.rs": "pub fn room() -> u16 { 1 }\n"}, files{"src/pool.rs": "pub fn room() -> u16 { 2 }\n"}, "unchecked src/pool.rs"},
	})
}

func TestTypeScript(t *testing.T) {
	try(t, "tsc", files{
		"tsconfig.json": `{"compilerOptions": {"lib": ["es5"], "types": [], "skipLibCheck": true}, "include": ["src"]}`,
		"src/pool.ts":   "export const room = 1;\n",
		"src/user.ts":   "import { room } from './pool';\nexport const left: number = room;\n",
	}, []trial{
		{"sound", nil, files{"src/pool.ts": "export const room = 2;\n", "stray.ts": "const\n"}, "unchecked stray.ts"},
		{"user", nil, files{"src/pool.ts": "export const room = 'one';\n"}, "src/user.ts:2"},
	})
}
