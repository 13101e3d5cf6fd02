package scan

import (
	"slices"
	"sync"

	"backport/internal/lang"
	"backport/internal/tree"
)

// Remembering returns a tree that searches for a word once. A scan asks one tree
// about the same names for fix after fix, and the common ones cost most.
func Remembering(files tree.Tree) tree.Tree {
	return &remembering{Tree: files, answers: map[question][]string{}, paths: map[string]string{}}
}

// maxRemembered bounds the entries of all answers together. Past it, they are forgotten.
const maxRemembered = 2 << 20

type remembering struct {
	tree.Tree
	lock    sync.Mutex
	answers map[question][]string
	paths   map[string]string // one copy of each
	size    int
}

type question struct {
	language *lang.Profile
	term     lang.Term
	enough   int
}

func (r *remembering) Having(language *lang.Profile, term lang.Term, enough int) ([]string, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	asked := question{language, term, enough}
	if answer, known := r.answers[asked]; known {
		return slices.Clone(answer), nil
	}
	answer, err := r.Tree.Having(language, term, enough)
	if err != nil {
		return answer, err
	}
	for i, name := range answer {
		if r.paths[name] == "" {
			r.paths[name] = name
		}
		answer[i] = r.paths[name]
	}
	if r.size += 1 + len(answer); r.size > maxRemembered {
		r.answers, r.size = map[question][]string{}, 0
	}
	r.answers[asked] = answer
	return slices.Clone(answer), nil
}
