package webrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"backport/patch"
)

func isURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// loadURL reads whatever the address turns out to be: a zip, a patch, or a
// webrev's directory or index.
func loadURL(ctx context.Context, location string, budget *budget) ([]*patch.Patch, error) {
	address, err := url.Parse(location)
	if err != nil {
		return nil, err
	}
	name := address.Redacted()
	if address.Query().Has("pr") && address.Query().Has("range") {
		return nil, fmt.Errorf("%s: this page only shows a webrev; give the directory that holds its comparison.json, <repo>/<pr>/<range> in openjdk/webrevs", name)
	}
	if isEntry(path.Base(address.Path)) {
		return remoteSite(address.JoinPath(".."), budget).load(ctx)
	}
	body, final, err := get(ctx, address, budget)
	if errors.Is(err, fs.ErrNotExist) { // a directory need not have a page
		if patches, dirErr := remoteSite(address, budget).load(ctx); !errors.Is(dirErr, errNoWebrev) {
			return patches, dirErr
		}
	}
	var data []byte
	if err == nil {
		data, err = budget.readAll(body)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	address = final
	switch {
	case bytes.HasPrefix(data, []byte(zipMagic)):
		return loadZip(ctx, name, bytes.NewReader(data), int64(len(data)), budget)
	case isEntry(path.Base(address.Path)):
		return remoteSite(address.JoinPath(".."), budget).load(ctx)
	case strings.HasSuffix(address.Path, "/") || strings.HasPrefix(http.DetectContentType(data), "text/html"):
		return remoteSite(address, budget).load(ctx)
	}
	if err := checkFull(address.JoinPath("..").Redacted()); err != nil {
		return nil, err
	}
	return readPatch(name, data)
}

// remoteSite returns the files below a directory's address.
func remoteSite(dir *url.URL, budget *budget) *site {
	top := url.URL{Scheme: dir.Scheme, User: dir.User, Host: dir.Host, Path: strings.TrimSuffix(dir.Path, "/")}
	return &site{top.Redacted(), func(ctx context.Context, file string) (io.ReadCloser, error) {
		address := top
		address.Path += "/" + file
		body, _, err := get(ctx, &address, budget)
		return body, err
	}, budget}
}

// A statusError is an answer other than 200.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("the server answers %d %s", int(e), http.StatusText(int(e)))
}

// Is counts 403 as a missing file: servers give it for a directory with no page.
func (e statusError) Is(target error) bool {
	return target == fs.ErrNotExist && (e == http.StatusNotFound || e == http.StatusGone || e == http.StatusForbidden)
}

const maxRedirects = 10

// get returns a body for the caller to close, and its address after redirects.
func get(ctx context.Context, address *url.URL, budget *budget) (io.ReadCloser, *url.URL, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, nil, err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Scheme != "https" && earlier[len(earlier)-1].URL.Scheme == "https" {
			return errors.New("refusing a redirect from https to http")
		}
		if len(earlier) > maxRedirects {
			return errors.New("too many redirects")
		}
		return nil
	}}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, nil, failure.Err // callers name the address
	}
	switch {
	case err != nil:
		return nil, nil, err
	case response.StatusCode != http.StatusOK:
		err = statusError(response.StatusCode)
	case response.ContentLength > budget.left.Load():
		err = errTooLarge
	default:
		return response.Body, response.Request.URL, nil
	}
	_ = response.Body.Close()
	return nil, nil, err
}
