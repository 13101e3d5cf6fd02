package patch_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"backport/patch"
)

func ExampleRead() {
	patches, err := patch.Read("fix.diff", []byte(`Subject: [PATCH] Use rye

--- a/loaf.txt
+++ b/loaf.txt
@@ -1,2 +1,2 @@
-wheat
+rye
 salt
`))
	if err != nil {
		log.Fatal(err)
	}
	file := patches[0].Files[0]
	content, err := file.Apply("wheat\nsalt\n")
	fmt.Printf("%s: %s %s to %q, %v\n", patches[0].Subject, file.Op, file.Path(), content, err)
	// Output: Use rye: modify loaf.txt to "rye\nsalt\n", <nil>
}

func ExampleError() {
	_, err := patch.Read("fix.diff", []byte("--- a/loaf.txt\n+++ b/loaf.txt\n@@ -1,2 +1,2 @@\n-wheat\n"))
	if e, ok := errors.AsType[*patch.Error](err); ok {
		fmt.Println(e.Line, e.Cause)
	}
	// Output: 3 the patch is cut short: this hunk lacks 1 old and 2 new lines
}

func ExampleDiff() {
	file := patch.Diff(
		&patch.Version{Path: "bake", Data: "heat\n", Mode: patch.Regular},
		&patch.Version{Path: "bin/bake", Data: "heat\n", Mode: patch.Executable},
	)
	if err := patch.Write(os.Stdout, []*patch.File{file}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// diff --git a/bake b/bin/bake
	// old mode 100644
	// new mode 100755
	// rename from bake
	// rename to bin/bake
}
