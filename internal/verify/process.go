package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// The statuses with which a shell says that it could not run a program.
const cannotExecute, notFound = 126, 127

// execute runs a command, and returns how it ended and why. However that is,
// the processes that it started have ended too.
func execute(ctx context.Context, args []string, dir string, limit time.Duration, output io.Writer, env ...string) (Outcome, string) {
	if ctx.Err() != nil {
		return Interrupted, ""
	}
	// With a pipe of exec's making, Wait would wait for all who inherit it.
	reader, writer, err := os.Pipe()
	if err != nil {
		return NotStarted, err.Error()
	}
	defer func() { _ = reader.Close() }()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, writer, writer
	cmd.Env = append(cmd.Environ(), env...)
	endTree, err := startTree(cmd)
	_ = writer.Close() // the child has its own
	if err != nil {
		return NotStarted, err.Error()
	}
	exited, copied := make(chan error, 1), make(chan struct{})
	go func() { exited <- cmd.Wait() }()
	go func() { copyOutput(output, reader); close(copied) }()
	defer func() {
		endTree()
		_ = reader.SetReadDeadline(time.Now()) // Windows has none, but no process escapes there
		<-copied
	}()
	select {
	case <-ctx.Done():
		return Interrupted, ""
	case <-time.After(limit):
		return Hung, fmt.Sprintf("no end after %s", limit)
	case err = <-exited:
	}
	switch status := cmd.ProcessState.ExitCode(); {
	case err == nil:
		return Passed, ""
	case status == cannotExecute || status == notFound:
		return NotStarted, err.Error()
	}
	return Failed, err.Error()
}

// copyOutput copies until the pipe ends. Once a deadline strikes it takes only
// what the pipe still holds, as a process that escaped may keep it open.
func copyOutput(output io.Writer, pipe *os.File) {
	const capacity, patience = 1 << 20, 100 * time.Millisecond
	if _, err := io.Copy(output, pipe); !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	_ = pipe.SetReadDeadline(time.Now().Add(patience))
	rest, _ := io.ReadAll(io.LimitReader(pipe, capacity))
	_, _ = output.Write(rest)
}
