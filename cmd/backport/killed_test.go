//go:build unix

package main

import (
	"fmt"
	"testing"
)

func TestSeriesIsKilledAtEveryStep(t *testing.T) {
	series := mail("First", fmt.Sprintf(raise, "a.txt", 20)) + mail("Second", "--- /dev/null\n+++ b/b.txt\n@@ -0,0 +1 @@\n+a new file\n")
	for _, again := range []string{"backport apply --continue", "backport apply --commit ../series.mbox"} {
		t.Run(again, func(t *testing.T) {
			t.Parallel()
			s := newSession(t, "a.txt", fmt.Sprintf(limits, 10), "../series.mbox", series)
			s.killAtEveryStep("backport apply --commit ../series.mbox", func(s *session) {
				if out, status := s.run(again); status != 0 && s.must("git rev-list --count HEAD") == "1\n" {
					s.Logf("killed before the series began: %s", out)
					s.must("backport apply --commit ../series.mbox")
				}
				s.expect("git log --format=%s --name-only; git status --short", "Second\n\nb.txt\nFirst\n\na.txt\nbase\n\na.txt\n")
			})
		})
	}
}

func TestConflictsAreKilledAtEveryStep(t *testing.T) {
	const apply, resolve = "backport apply --markers ../fix.diff", "backport resolve --theirs"
	start := func(t *testing.T, script string) *session {
		t.Parallel()
		s := newSession(t, "a.txt", fmt.Sprintf(limits, 5), "../fix.diff", fmt.Sprintf(raise, "a.txt", 20))
		s.run(script)
		return s
	}
	undoes := func(s *session) {
		s.run("backport undo") // which finds no port if that was killed early
		s.expect("git status --short; cat a.txt", fmt.Sprintf(limits, 5))
	}
	t.Run("apply", func(t *testing.T) { start(t, "true").killAtEveryStep(apply, undoes) })
	t.Run("undo", func(t *testing.T) { start(t, apply).killAtEveryStep("backport undo", undoes) })
	t.Run("resolve", func(t *testing.T) {
		start(t, apply).killAtEveryStep(resolve, func(s *session) {
			s.must(resolve)
			s.expect("git status --short; cat a.txt", " M a.txt\n"+fmt.Sprintf(limits, 20))
			undoes(s)
		})
	})
	t.Run("cherry-pick", func(t *testing.T) {
		s := start(t, `edit() { sed "s/= .*/= $1/" a.txt > new; mv new a.txt; git commit -qam "$1"; }
			edit 10; git branch stable; edit 20; git checkout -q stable; edit 5; git cherry-pick main`)
		s.killAtEveryStep(resolve, func(s *session) {
			s.must(resolve)
			s.expect("git status --short; git show :a.txt", "M  a.txt\n"+fmt.Sprintf(limits, 20))
		})
	})
}
