// Bench times each backport command as a whole process beside its peer, on
// generated repositories, at the stated size and at ten times that.
//
//	go run ./internal/tools/bench [-runs N] [-only TEXT]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// A race is a command and its peer. Each is a list of command lines, of which
// the last is timed and the rest prepare for it, starting from a clean branch.
type race struct {
	name, branch string
	ours, peer   []string
}

var races = []race{
	{"apply, same base", "base", []string{"backport apply ../fix.diff"}, []string{"git apply ../fix.diff"}},
	{"apply, drifted", "stable", []string{"backport apply fix --upstream ."}, []string{"git cherry-pick -n fix"}},
	{"status", "stable", []string{apply, "backport status"}, []string{pick, "git status --short"}},
	{"undo", "stable", []string{apply, "backport undo"}, []string{pick, "git reset -q --hard"}},
	{"check", "stable", []string{"backport check ../fix.diff ../port.diff"}, []string{apply}},
	{"commit", "stable", []string{apply, "backport commit"}, []string{pick, "git commit -qm port"}},
	{"rfr", "stable", []string{apply, "backport rfr"}, []string{pick, "git diff HEAD"}},
	{"verify", "stable", []string{apply, "backport verify -- git diff --stat"}, []string{apply, "git diff --stat"}},
	{"why", "older", []string{"backport why fix --upstream ."}, []string{"git blame fix^ -- " + fileName(0)}},
	{"scan", "stable", []string{"backport scan base..fix --upstream ."}, []string{"git merge-tree --write-tree stable fix"}},
}

const (
	apply = "backport apply ../fix.diff"
	pick  = "git cherry-pick -n fix"
)

func main() {
	runs := flag.Int("runs", 5, "runs of each command, of which the median counts")
	only := flag.String("only", "", "run only the rows whose input or command has this text")
	flag.Parse()
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "backport-bench")
	if err == nil {
		err = measure(dir, *runs, *only)
		_ = os.RemoveAll(dir) // the result matters more than a leftover
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(dir string, runs int, only string) error {
	program := filepath.Join(dir, "backport")
	if out, err := exec.Command("go", "build", "-o", program, "./cmd/backport").CombinedOutput(); err != nil {
		return fmt.Errorf("run this from the repository's root: %w\n%s", err, out)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, input := range shapes() {
		chosen := slices.DeleteFunc(slices.Clone(races), func(r race) bool {
			return !strings.Contains(input.name+" "+r.name, only) ||
				r.name == "why" && input.files > 1 || // its peer reads one file
				r.name == "scan" && input.files > 100 // it does not try bulk changes
		})
		if len(chosen) == 0 {
			continue
		}
		repo := &repository{dir: filepath.Join(dir, input.name, "repo"), program: program}
		repo.generate(input)
		fmt.Fprintf(table, "%s\tms\tpeer\tms\tratio\n", input.name)
		for _, r := range chosen {
			var ours, peer []time.Duration
			for range runs {
				ours, peer = append(ours, repo.time(r.branch, r.ours)), append(peer, repo.time(r.branch, r.peer))
			}
			a, b := median(ours), median(peer)
			fmt.Fprintf(table, "  %s\t%.0f\t%s\t%.0f\t%.2f\n", r.name, a, strings.Join(strings.Fields(r.peer[len(r.peer)-1])[:2], " "), b, a/b)
		}
		if repo.err != nil {
			return repo.err
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// median returns the middle time in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
