package databrickstest

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// listPage is small, so that clients have to follow page tokens.
const listPage = 4

// CreateVolume makes the Volume catalog.schema.name.
func (g *Gateway) CreateVolume(catalog, schema, name string) error {
	return os.MkdirAll(filepath.Join(g.dir, "Volumes", catalog, schema, name), 0o700)
}

// Staged returns the path of every file and directory inside a Volume.
func (g *Gateway) Staged() []string {
	var staged []string
	_ = fs.WalkDir(os.DirFS(g.dir), "Volumes", func(name string, _ fs.DirEntry, _ error) error {
		if strings.Count(name, "/") > 3 {
			staged = append(staged, "/"+name)
		}
		return nil
	})
	return staged
}

// inVolume serves a part of the Files API, given the path on disk that the request names.
func (g *Gateway) inVolume(serve func(w http.ResponseWriter, r *http.Request, local string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name, root := r.PathValue("path"), filepath.Join(g.dir, "Volumes")
		parts := strings.Split(name, "/")
		switch {
		case g.consumeFault(Denied, "/Volumes/"+name):
			refuse(w, http.StatusForbidden, "PERMISSION_DENIED", "User does not have WRITE VOLUME on the Volume.")
			return
		case g.consumeFault(Unavailable, "/Volumes/"+name):
			refuse(w, http.StatusServiceUnavailable, "TEMPORARILY_UNAVAILABLE", "Try again.")
			return
		case len(parts) < 3 || !filepath.IsLocal(name):
			refuse(w, http.StatusBadRequest, "INVALID_PARAMETER_VALUE", "The path is not inside a Volume.")
			return
		}
		_, err := os.Stat(filepath.Join(root, parts[0], parts[1], parts[2]))
		if err == nil {
			err = serve(w, r, filepath.Join(root, name))
		}
		if errors.Is(err, fs.ErrNotExist) {
			refuse(w, http.StatusNotFound, "NOT_FOUND", "/Volumes/"+name+" does not exist.")
		} else if err != nil {
			refuse(w, http.StatusBadRequest, "BAD_REQUEST", err.Error())
		}
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, local string) error {
	switch r.Method {
	case http.MethodPut:
		return noContent(w, store(local, r.Body))
	case http.MethodDelete:
		return noContent(w, os.Remove(local))
	}
	return errors.ErrUnsupported
}

// store keeps nothing of an upload that breaks off.
func store(local string, content io.Reader) error {
	file, err := os.Create(local)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(local)
	}
	return err
}

func serveDirectory(w http.ResponseWriter, r *http.Request, local string) error {
	switch r.Method {
	case http.MethodPut:
		return noContent(w, os.MkdirAll(local, 0o700))
	case http.MethodDelete: // only an empty one
		return noContent(w, os.Remove(local))
	case http.MethodGet:
		return list(w, r, local)
	}
	return errors.ErrUnsupported
}

func list(w http.ResponseWriter, r *http.Request, local string) error {
	entries, err := os.ReadDir(local)
	if err != nil {
		return err
	}
	type item struct {
		Path        string `json:"path"`
		Name        string `json:"name"`
		IsDirectory bool   `json:"is_directory"`
	}
	var page struct {
		Contents []item `json:"contents,omitempty"`
		Next     string `json:"next_page_token,omitempty"`
	}
	for _, entry := range entries {
		if len(page.Contents) == listPage {
			page.Next = entry.Name()
			break
		}
		if entry.Name() >= r.FormValue("page_token") {
			page.Contents = append(page.Contents, item{path.Join("/Volumes", r.PathValue("path"), entry.Name()), entry.Name(), entry.IsDir()})
		}
	}
	reply(w, http.StatusOK, page)
	return nil
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
