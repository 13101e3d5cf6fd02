package workflow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"backport/internal/port"
	"backport/internal/tree"
	"backport/internal/verify"
)

// ShippedConfig is the name of verify's built-in configuration.
const ShippedConfig = "openjdk"

const configName = "verify.toml"

// InitVerify gives the tree a copy of the shipped configuration to edit, and
// returns its path.
func InitVerify(dir string) (string, error) {
	workspace, err := tree.Discover(dir)
	if err != nil {
		return "", err
	}
	if workspace.StateDir == "" {
		return "", errors.New("there is nowhere to keep the configuration: set HOME or XDG_STATE_HOME")
	}
	name := filepath.Join(workspace.StateDir, configName)
	if _, err := os.Lstat(name); err == nil {
		return "", fmt.Errorf("%s exists already; edit it, or delete it first", name)
	}
	if err := os.MkdirAll(workspace.StateDir, 0o777); err != nil {
		return "", err
	}
	return name, WriteFile(name, verify.OpenJDK)
}

// verifyConfig returns the configuration with the options laid over it.
func verifyConfig(workspace tree.Workspace, options VerifyOptions) (*verify.Config, error) {
	name, data, err := readConfig(workspace, options.Config)
	if err != nil {
		return nil, err
	}
	config, err := verify.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if len(options.Command) > 0 {
		config.Steps = []verify.Step{{Name: "command", Args: options.Command, Dir: workspace.Prefix}}
	}
	if len(config.Steps) == 0 {
		return nil, fmt.Errorf("nothing to run: type a command, as in backport verify -- make test, or put steps in %s\n"+
			"backport verify --init writes the steps for OpenJDK there", name)
	}
	if options.Timeout > 0 {
		for i := range config.Steps {
			config.Steps[i].Timeout = options.Timeout
		}
	}
	if options.Retries != nil {
		config.Retries = *options.Retries
	}
	config.Races = append(config.Races, options.Races...)
	return config, config.Check()
}

// readConfig reads the file that the user named, or else the tree's own, or
// else the user's. With none, it returns the name of the tree's, and no data.
func readConfig(workspace tree.Workspace, named string) (name string, data []byte, err error) {
	if named == ShippedConfig {
		return named, verify.OpenJDK, nil
	}
	own := filepath.Join(workspace.StateDir, configName)
	candidates := []string{named}
	if named == "" {
		candidates = settingsFiles(workspace, configName)
	}
	for _, name := range candidates {
		data, err := readSettings(name)
		if named == "" && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil && couldBeSupplied(workspace.Root, absolute(name), named != "") {
			err = fmt.Errorf("%s is among the tree's files, or leads there, so a patch could have written it; move it to %s", name, own)
		}
		return name, data, err
	}
	return own, nil, nil
}

// couldBeSupplied reports whether the file at name, or a link on the way to it,
// is one of the tree's. A checked-out branch can supply those in RulesDir but
// no port can, so they count only if the user did not ask for the file.
func couldBeSupplied(root, name string, askedFor bool) bool {
	isTheTrees := func(name string) bool {
		inside, err := filepath.Rel(root, name)
		inside = filepath.ToSlash(inside)
		return err == nil && tree.CheckPath(inside) == nil && (!askedFor || !strings.HasPrefix(inside+"/", port.RulesDir+"/"))
	}
	if target, err := filepath.EvalSymlinks(name); err == nil && isTheTrees(target) {
		return true
	}
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil && isTheTrees(filepath.Join(dir, filepath.Base(name))) {
			return true
		}
	}
	return false
}
