// Package verify runs a project's build and tests, with time limits and with
// retries for known races. docs/verify.md describes the configuration.
package verify

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"backport/internal/text"
)

// OpenJDK is the configuration that ships for OpenJDK.
//
//go:embed openjdk.toml
var OpenJDK []byte

// What holds where nothing else is configured, and the bound on retries.
const (
	DefaultTimeout = time.Hour
	DefaultRetries = 2
	MaxRetries     = 20
)

// A Config says what to run, and which failures deserve another try.
type Config struct {
	Steps      []Step
	Timeout    time.Duration // for a step that has none of its own
	Races      []string      // text that marks a failure as a known race, in any letter case
	Retries    int           // for each step
	TestMarker string        // text that a file must hold to be a test, and not a test's helper
}

// A Step is one command. Its arguments may hold Placeholder.
type Step struct {
	Name    string
	Args    []string
	Dir     string // relative to the tree's root, with slashes
	Timeout time.Duration
}

// Parse reads a configuration. Empty data gives the defaults, and no steps.
func Parse(name string, data []byte) (*Config, error) {
	type step struct {
		Name, Dir string
		Run       any
		Timeout   duration
	}
	file := struct {
		Timeout    duration
		Races      []string
		Retries    int
		TestMarker string `toml:"test_marker"`
		Step       []step
	}{Retries: DefaultRetries}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, located(name, err)
	}
	config := &Config{Timeout: cmp.Or(file.Timeout.Duration, DefaultTimeout), Races: file.Races, Retries: file.Retries, TestMarker: file.TestMarker}
	for i, s := range file.Step {
		args := argsOf(s.Run)
		if len(args) == 0 {
			return nil, fmt.Errorf("%s: step %d: run must be a shell command, or a list of a program and its arguments", name, i+1)
		}
		if s.Dir != "" && !filepath.IsLocal(s.Dir) {
			return nil, fmt.Errorf("%s: step %d: dir must be inside the tree", name, i+1)
		}
		config.Steps = append(config.Steps, Step{cmp.Or(s.Name, fmt.Sprintf("step %d", i+1)), args, s.Dir, s.Timeout.Duration})
	}
	if err := config.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return config, nil
}

// Check returns an error if the retries are unbounded or would follow any failure.
func (c *Config) Check() error {
	if c.Retries < 0 || c.Retries > MaxRetries {
		return fmt.Errorf("retries must be from 0 to %d", MaxRetries)
	}
	if slices.ContainsFunc(c.Races, text.IsBlank) {
		return errors.New("an empty race pattern would match every failure")
	}
	return nil
}

// argsOf returns nil unless run is a command.
func argsOf(run any) (args []string) {
	if script, ok := run.(string); ok && !text.IsBlank(script) {
		return []string{"sh", "-c", script}
	}
	list, _ := run.([]any)
	for _, item := range list {
		arg, ok := item.(string)
		if !ok {
			return nil
		}
		args = append(args, arg)
	}
	return args
}

func located(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown key %s", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %s", name, line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return fmt.Errorf("%s: %w", name, err)
}

type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return fmt.Errorf(`%q is no time limit; write one like "90s" or "20m"`, text)
	}
	return nil
}
