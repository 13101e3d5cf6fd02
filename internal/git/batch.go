package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// A batch is a "git cat-file --batch" process. It starts on first use, and
// again after a failure, since git dies on some revisions that it cannot parse.
type batch struct {
	sync.Mutex
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

// A reply is git's answer for one name.
type reply struct {
	id   string
	kind string // an object type, "missing" or "ambiguous"
	size int64
	data string // empty if size is over MaxSize
}

// ask returns the reply for a name, which must not hold a line break.
func (r *Repo) ask(name string) (answer reply, err error) {
	err = r.askAll([]string{name}, func(_ int, got reply) error { answer = got; return nil })
	return answer, err
}

// askAll hands over each reply while git works on the next. Use must not ask.
func (r *Repo) askAll(names []string, use func(int, reply) error) error {
	b := &r.batch
	b.Lock()
	defer b.Unlock()
	if err := r.startBatch(); err != nil {
		return err
	}
	// A failed write shows as a failed read, which has git's message.
	send := func(in io.Writer) { _, _ = io.WriteString(in, strings.Join(names, "\n")+"\n") }
	if len(names) == 1 {
		send(b.in)
	} else {
		go send(b.in) // git stops reading while its answers wait
	}
	for i := range names {
		answer, err := b.receive()
		if err != nil {
			b.stop()
			return r.failure(err, b.stderr.String())
		}
		if err := use(i, answer); err != nil {
			b.stop() // or the next question would get an answer to this one
			return err
		}
	}
	return nil
}

// Prepare lets git start up while the caller does something else. A failure
// shows at the first read.
func (r *Repo) Prepare() {
	r.batch.Lock()
	go func() {
		defer r.batch.Unlock()
		_ = r.startBatch()
	}()
}

func (r *Repo) startBatch() error {
	if r.batch.cmd == nil {
		if err := r.batch.start(r.Command(context.Background(), "cat-file", "--batch")); err != nil {
			return r.failure(err, "")
		}
	}
	return nil
}

func (b *batch) start(cmd *exec.Cmd) error {
	b.stderr.Reset()
	cmd.Stderr, cmd.WaitDelay = &b.stderr, time.Second
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.in, b.out = cmd, in, bufio.NewReaderSize(out, 64<<10)
	return nil
}

// stop ends the process. It only reads, so how it ends does not matter.
func (b *batch) stop() {
	if b.cmd != nil {
		_ = b.in.Close()
		_ = b.cmd.Process.Kill()
		_ = b.cmd.Wait()
		b.cmd = nil
	}
}

// receive reads "ID TYPE SIZE" and the content, or "NAME missing".
func (b *batch) receive() (reply, error) {
	header, err := b.out.ReadString('\n')
	if err != nil {
		return reply{}, err
	}
	fields := strings.Split(header[:len(header)-1], " ")
	last := fields[len(fields)-1]
	size, sizeErr := strconv.ParseInt(last, 10, 64)
	answer := reply{kind: last}
	if sizeErr == nil && len(fields) == 3 {
		answer = reply{id: fields[0], kind: fields[1], size: size}
		if size > MaxSize {
			_, err = io.CopyN(io.Discard, b.out, size+1)
		} else {
			data := make([]byte, size+1)
			_, err = io.ReadFull(b.out, data)
			answer.data = unsafe.String(&data[0], size) // nothing else has the bytes
		}
	}
	return answer, err
}
