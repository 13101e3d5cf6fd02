package planner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/history"
	"backport/internal/port"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// request asks for a plan for one commit of a repository, onto another.
func request(t *testing.T, r *gittest.Repo, fix, onto string) Request {
	t.Helper()
	repo := r.Open()
	set, rulesErr := rules.Load("none")
	files, treeErr := tree.Revision(repo, onto)
	commit, readErr := history.Read(repo, fix)
	change, err := source.Commit(repo, fix)
	if err := errors.Join(rulesErr, treeErr, readErr, err); err != nil {
		t.Fatal(err)
	}
	upstream := func(p *patch.Patch) tree.Tree {
		files, _ := tree.Revision(repo, p.Commit)
		return files
	}
	return Request{
		Tracer:  &history.Tracer{Upstream: repo, Target: &history.Branch{Repo: repo, Head: onto}, Fixes: []history.Commit{commit}},
		Patches: []*patch.Patch{change}, Tree: files, IsTest: set.IsTest, Budget: DefaultBudget,
		Engine: func(p *patch.Patch) (port.Request, error) {
			return port.Request{Patches: []*patch.Patch{p}, Rules: set, Upstream: upstream}, nil
		},
	}
}

func summary(p *Plan) string {
	var words []string
	for _, step := range p.Steps {
		words = append(words, step.Subject)
	}
	for _, open := range p.Open {
		words = append(words, "open "+string(open.Needs[0].Kind))
	}
	for _, later := range p.Later {
		words = append(words, strings.TrimSpace(fmt.Sprint("later ", later.Commit.Subject, " ", later.Trouble)))
	}
	return fmt.Sprint(p.Complete, " ", p.Limit, ": ", strings.Join(words, ", "))
}

func expect(t *testing.T, request Request, want string) {
	t.Helper()
	if plan, err := Find(t.Context(), request); err != nil {
		t.Error(err)
	} else if got := summary(plan); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// chain commits versions of one line, none of which ports without the one before.
func chain(r *gittest.Repo, length int) (first, last string) {
	for i := range length + 1 {
		if last = r.Commit(fmt.Sprint("v", i), "dial", fmt.Sprintf("top\nsetting%d\nbottom\n", i)); i == 0 {
			first = last
		}
	}
	return first, last
}

func TestBudgetOfCommits(t *testing.T) {
	r := gittest.New(t)
	base, fix := chain(r, 4)
	asked := request(t, r, fix, base)
	asked.Budget.Commits = 3
	expect(t, asked, "true : v1, v2, v3, v4")
	asked.Budget.Commits = 2
	expect(t, asked, "false commits: v4, open rejected")
}

func TestEffortIsBounded(t *testing.T) {
	r := gittest.New(t)
	base, fix := chain(r, 30)
	asked := request(t, r, fix, base)
	asked.Budget.Commits = 100
	expect(t, asked, "false effort: v30, open rejected")
}

func TestAnInterruptGivesTheBestSoFar(t *testing.T) {
	r := gittest.New(t)
	base := r.Commit("Start", "a", "a0\n", "b", "b0\n")
	r.Commit("A", "a", "a1\n")
	r.Commit("B", "b", "b1\n")
	asked := request(t, r, r.Commit("Fix", "a", "a2\n", "b", "b2\n"), base)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	asked.Progress = func(_ string, done, _ int) {
		if done > 0 {
			cancel()
		}
	}
	plan, err := Find(ctx, asked)
	if !errors.Is(err, context.Canceled) || plan == nil || summary(plan) != "false interrupted: A, Fix, open rejected" {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestShortenKeepsWhatIsNeededAndSaysWhy(t *testing.T) {
	r := gittest.New(t)
	user := func(body string) string { return "#include \"pool.h\"\nint size(void) {\n\treturn " + body + ";\n}\n" }
	long := "static int slack(void) {\n" + strings.Repeat("\tspin();\n", 20) + "\treturn 1;\n}\n"
	base := r.Commit("Start", "pool.h", "int size(void);\nvoid spin(void);\n", "pool.c", user("0"), "notes", "zero\n")
	r.Commit("Add slack", "pool.h", "int size(void);\nvoid spin(void);\n"+long)
	r.Commit("Reword", "notes", "one\n")
	fix := r.Commit("Fix", "pool.c", user("slack()"), "notes", "two\n")
	s := &search{Request: request(t, r, fix, base), ctx: t.Context(), picks: map[string]*pick{}, ports: map[string]*ported{}, reasons: map[*pick]Reason{}}
	var picks []*pick
	for _, rev := range []string{fix + "~2", fix + "~1", fix, r.Commit("Unrelated", "other", "x\n")} {
		c, _ := history.Read(s.Tracer.Upstream, rev)
		picks = append(picks, s.pickOf(history.Cause{Commit: c}))
	}
	s.fixes, s.required = picks[2:3], picks[2:3]
	whole, err := s.try(picks)
	if err != nil {
		t.Fatal(err)
	}
	short, err := s.shorten(whole)
	if err != nil || seriesKey(short.picks()) != seriesKey(picks[:3]) || s.reasons[picks[0]].Need.Name != "slack" || s.reasons[picks[1]].Need.Kind != Rejected {
		t.Errorf("got %d steps, %+v, %v", len(short), s.reasons, err)
	}
}

func TestACommitIsPreferredToACopiedDeclaration(t *testing.T) {
	r := gittest.New(t)
	header := func(field string) string { return "struct pool {\n\tint size;\n" + field + "};\n" }
	code := func(name, body string) string {
		return "#include \"pool.h\"\nvoid " + name + "(struct pool *p) {\n\t" + body + ";\n}\n"
	}
	base := r.Commit("Start", "pool.h", header(""), "open.c", code("open_pool", "p->size = 1"), "close.c", code("close_pool", "p->size = 0"))
	r.Commit("Count users", "pool.h", header("\tint users;\n"), "open.c", code("open_pool", "p->size = p->users = 1"))
	asked := request(t, r, r.Commit("Fix", "close.c", code("close_pool", "p->size = --p->users")), base)
	expect(t, asked, "true : Count users, Fix")
	asked.Budget.Commits = 0
	expect(t, asked, "true : Fix, open brought")
}

func TestACallerThatUpstreamRemovedFirst(t *testing.T) {
	r := gittest.New(t)
	caller := func(body string) string { return "#include \"pool.h\"\nvoid tick(void) {\n" + body + "}\n" }
	base := r.Commit("Start", "pool.h", "void tick(void);\nvoid drain(void);\n", "tick.c", caller("\tdrain();\n"))
	r.Commit("Stop draining", "tick.c", caller(""))
	expect(t, request(t, r, r.Commit("Fix", "pool.h", "void tick(void);\n"), base), "true : Stop draining, Fix")
}

func TestFollowUps(t *testing.T) {
	r := gittest.New(t)
	base := r.Commit("Start", "a", "a0\n", "b", "b0\n", "c", "c0\n")
	first := r.Commit("First", "a", "a1\n")
	fix := r.Commit("Fix", "a", "a2\n")
	r.Commit("Prepare", "b", "b1\n")
	mend := r.Commit("Mend\n\nFixes: "+fix, "b", "b2\n")
	r.Commit("Mend again\n\nFixes: "+mend, "b", "b3\n")
	r.Commit("Mend the first\n\nFixes: "+first, "d", "d0\n")
	r.Commit("Rewrite", "c", "c1\n", "huge", strings.Repeat("line\n", DefaultBudget.Lines))
	r.Commit("Too late\n\nFixes: "+fix, "c", "c2\n")
	expect(t, request(t, r, fix, base),
		"true : First, Fix, Prepare, Mend, Mend again, later Too late it does not port on top of this series, later Mend the first")
}
