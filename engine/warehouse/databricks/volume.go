package databricks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"mescla/engine/lazy"
	"mescla/engine/recovery"

	"golang.org/x/sync/errgroup"
)

const (
	parallelTransfers = 3
	largestFile       = 5 << 30 // the Files API's limit
	removalTimeout    = time.Minute

	filesAPI, directoriesAPI = "/api/2.0/fs/files", "/api/2.0/fs/directories"
	volumePattern            = `^/Volumes(?:/[^/.\s]+){3}`
)

var (
	volumeRoot = lazy.Regexp(volumePattern + `$`)
	stagingDir = lazy.Regexp(volumePattern + `/mescla-[\w-]+$`)
)

// ErrNoVolume says that the connection names no staging Volume.
var ErrNoVolume = errors.New("The connection has no staging Volume, so rows are loaded by slower INSERT statements. Name a Volume in the connection")

// StagingDir returns the Volume path for a name of letters, digits, - and _ that is unique to a run. It creates nothing.
func (a Address) StagingDir(name string) (string, error) {
	if a.Volume == "" {
		return "", ErrNoVolume
	}
	dir := a.volumePath() + "/mescla-" + name
	return dir, checkDir(dir)
}

func checkDir(dir string) error {
	if !stagingDir().MatchString(dir) {
		return fmt.Errorf("%q is not one of Mescla's staging folders, so it is left alone", dir)
	}
	return nil
}

// Upload copies local files into a staging directory, three at a time, and returns their paths there in the same order.
// It costs no statement. progress may be nil, and is called by one goroutine at a time.
// After an error the directory may hold some of the files.
func (s *Session) Upload(ctx context.Context, dir string, files []string, progress func(sent, total int64)) ([]string, error) {
	meter := &meter{sent: make([]int64, len(files)), report: progress}
	contents, paths := make([]content, len(files)), make([]string, len(files))
	for i, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		if info.Size() > largestFile {
			return nil, fmt.Errorf("%s is larger than the 5 GiB that a Volume takes in one file. Split it", file)
		}
		meter.total += info.Size()
		contents[i] = content{info.Size(), func() (io.ReadCloser, error) { return meter.open(i, file) }}
		paths[i] = fmt.Sprintf("%s/part-%05d%s", dir, i, filepath.Ext(file)) // Spark skips names that begin with . or _
	}
	if err := s.store(ctx, dir, paths, contents); err != nil {
		return nil, err
	}
	return paths, nil
}

// content is a request's body, which can be read again for a retry.
type content struct {
	size int64
	open func() (io.ReadCloser, error)
}

func bytesContent(data []byte) content {
	return content{int64(len(data)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

func (s *Session) store(ctx context.Context, dir string, paths []string, contents []content) error {
	if err := checkDir(dir); err != nil {
		return err
	}
	if _, err := s.callFiles(ctx, http.MethodPut, directoriesAPI+dir, nil, content{}); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelTransfers)
	for i, path := range paths {
		group.Go(recovery.Wrap(func() error {
			_, err := s.callFiles(ctx, http.MethodPut, filesAPI+path, url.Values{"overwrite": {"true"}}, contents[i])
			return err
		}))
	}
	return group.Wait()
}

// RemoveDir removes a staging directory and its files, even if ctx is cancelled. An absent directory is no error.
// It rejects any path that StagingDir would not return.
func (s *Session) RemoveDir(ctx context.Context, dir string) error {
	if err := checkDir(dir); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalTimeout)
	defer cancel()
	for attempt := 0; ; attempt++ {
		err := s.removeOnce(ctx, dir)
		if err == nil || errors.Is(err, errNotFound) {
			return nil
		}
		// A cancelled upload may land after the listing.
		if attempt == 2 || isOneOf(err, ErrPermission, ErrSignIn) || sleep(ctx, backOff(attempt)) != nil {
			return fmt.Errorf("%s could not be removed. %w", dir, err)
		}
	}
}

func (s *Session) removeOnce(ctx context.Context, dir string) error {
	names, err := s.listDir(ctx, dir)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelTransfers)
	for _, name := range names {
		group.Go(recovery.Wrap(func() error {
			if _, err := s.callFiles(ctx, http.MethodDelete, filesAPI+dir+"/"+name, nil, content{}); !errors.Is(err, errNotFound) {
				return err
			}
			return nil
		}))
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err = s.callFiles(ctx, http.MethodDelete, directoriesAPI+dir, nil, content{})
	return err
}

func (s *Session) listDir(ctx context.Context, dir string) ([]string, error) {
	var names []string
	for query := (url.Values{}); ; {
		body, err := s.callFiles(ctx, http.MethodGet, directoriesAPI+dir, query, content{})
		if err != nil {
			return nil, err
		}
		var page struct {
			Contents []struct{ Name string }
			Next     string `json:"next_page_token"`
		}
		if err := json.Unmarshal(body, &page); err != nil {
			return nil, fmt.Errorf("the listing of %s cannot be read: %w", dir, err)
		}
		for _, entry := range page.Contents {
			names = append(names, entry.Name)
		}
		if page.Next == "" {
			return names, nil
		}
		query.Set("page_token", page.Next)
	}
}

// callFiles makes one call to the Files API, and returns the answer's body.
func (s *Session) callFiles(ctx context.Context, method, path string, query url.Values, body content) ([]byte, error) {
	target := s.address.origin()
	target.Path, target.RawQuery = path, query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if body.size > 0 {
		request.ContentLength, request.GetBody = body.size, body.open
		request.Header.Set("Content-Type", "application/octet-stream")
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// meter adds up how much of each file has been read.
type meter struct {
	lock       sync.Mutex
	sent       []int64
	sum, total int64
	report     func(sent, total int64)
}

func (m *meter) open(index int, name string) (io.ReadCloser, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return &meteredFile{ReadCloser: file, meter: m, index: index}, nil
}

// reach notes a position in a file. A retry reports nothing until it passes the last attempt.
func (m *meter) reach(index int, position int64) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if gain := position - m.sent[index]; gain > 0 && m.report != nil {
		m.sent[index], m.sum = position, m.sum+gain
		m.report(m.sum, m.total)
	}
}

type meteredFile struct {
	io.ReadCloser
	meter    *meter
	index    int
	position int64
}

func (f *meteredFile) Read(buffer []byte) (int, error) {
	n, err := f.ReadCloser.Read(buffer)
	f.position += int64(n)
	f.meter.reach(f.index, f.position)
	return n, err
}
