package resolve

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// takesLine lists the editors that are known to open a file at +LINE.
var takesLine = []string{"vi", "vim", "nvim", "gvim", "nano", "pico", "emacs", "emacsclient", "mg", "joe", "kak", "micro", "gedit"}

// RunEditor lets the user edit a file. The editor is a shell command, as for git.
func RunEditor(ctx context.Context, editor, name string, line int) error {
	words, args := strings.Fields(editor), []string{name}
	if len(words) == 0 {
		return fmt.Errorf("no editor is set; set EDITOR")
	} else if slices.Contains(takesLine, filepath.Base(words[0])) {
		args = []string{"+" + strconv.Itoa(line), name}
	}
	if runtime.GOOS != "windows" {
		words = []string{"sh", "-c", editor + ` "$@"`, editor}
	}
	cmd := exec.CommandContext(ctx, words[0], append(words[1:], args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr // standard output may be for JSON
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor, %s, failed: %w", editor, err)
	}
	return nil
}
