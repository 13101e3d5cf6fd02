//go:build unix

package verify

import (
	"crypto/rand"
	"os/exec"
	"syscall"
	"time"
)

// grace is how long processes have to clean up, as make does a half-written
// target, before they are killed.
const grace = 2 * time.Second

// startTree starts cmd in a session of its own, where it can neither wait for
// the terminal nor take its signals. It returns what ends cmd and all that cmd
// has started.
func startTree(cmd *exec.Cmd) (end func(), err error) {
	mark := "BACKPORT_STEP_" + rand.Text() + "=1"
	cmd.Env, cmd.SysProcAttr = append(cmd.Environ(), mark), &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	tree := &processTree{leader: cmd.Process.Pid, mark: mark, known: map[int]string{}}
	return func() {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			alive := tree.signal(signal)
			for deadline := time.Now().Add(grace); alive && time.Now().Before(deadline); {
				time.Sleep(10 * time.Millisecond)
				if signal == syscall.SIGTERM {
					alive = tree.signal(0) // a second one would cut the cleaning short
				} else {
					alive = tree.signal(signal)
				}
			}
			if !alive {
				return
			}
		}
	}, nil
}

// A processTree is a step's first process and its descendants.
type processTree struct {
	leader int
	mark   string         // an entry of the environment that they inherit
	known  map[int]string // the start time of each that was seen, as ids are reused
}

// signal signals the tree, and reports whether any of it is alive.
func (t *processTree) signal(signal syscall.Signal) (alive bool) {
	for _, id := range t.members() {
		alive = syscall.Kill(id, signal) == nil || alive
	}
	return alive
}
