package databricks_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

// parts writes files whose only line is their number, and returns their size in all.
func parts(t *testing.T, count int) (files []string, size int64) {
	dir := t.TempDir()
	for i := range count {
		files = append(files, filepath.Join(dir, fmt.Sprintf("_part %d?.csv", i)))
		must(t, os.WriteFile(files[i], fmt.Appendln(nil, i), 0o600))
		size += int64(len(fmt.Sprintln(i)))
	}
	return files, size
}

func staging(t *testing.T, w *databrickstest.Warehouse, name string) string {
	if w.Connection.Address.Volume == "" {
		t.Skip("the workspace's URL names no Volume")
	}
	dir, err := w.Connection.Address.StagingDir(w.Schema + name)
	must(t, err)
	return dir
}

func TestUploadedFilesAreReadAndRemoved(t *testing.T) {
	w := databrickstest.Open(t)
	dir, other := staging(t, w, "a"), staging(t, w, "b")
	files, size := parts(t, 11)
	var sent, total int64
	paths, err := w.Session.Upload(t.Context(), dir, files, func(s, all int64) { sent, total = s, all })
	must(t, err)
	equal(t, []int64{sent, total}, []int64{size, size})
	equal(t, texts(w.Query(t, "SELECT count(*), sum(int(_c0)) FROM csv.`"+dir+"`")), []string{"11|55"})
	equal(t, texts(w.Query(t, "SELECT * FROM csv.`"+paths[10]+"`")), []string{"10"})

	_, err = w.Session.Upload(t.Context(), other, files[:1], nil)
	must(t, err)
	must(t, w.Session.RemoveDir(t.Context(), dir))
	must(t, w.Session.RemoveDir(t.Context(), dir))
	wantError(t, w.Session.Exec(t.Context(), "SELECT * FROM csv.`"+dir+"`"), nil, "PATH_NOT_FOUND")
	equal(t, texts(w.Query(t, "SELECT * FROM csv.`"+other+"`")), []string{"0"})
	must(t, w.Session.RemoveDir(t.Context(), other))
}

func TestOnlyStagingDirsAreTouched(t *testing.T) {
	w := databrickstest.Open(t)
	dir := staging(t, w, "")
	for _, path := range []string{filepath.Dir(dir), filepath.Dir(dir) + "/reports", dir + "/..", dir + "/", ""} {
		wantError(t, w.Session.RemoveDir(t.Context(), path), nil, "left alone")
		_, err := w.Session.Upload(t.Context(), path, nil, nil)
		wantError(t, err, nil, "left alone")
	}
}

func TestUploadUnderFaults(t *testing.T) {
	w := databrickstest.Open(t)
	gateway, dir := w.Gateway(t), staging(t, w, "")
	files, _ := parts(t, 9)
	statements := len(gateway.Statements())

	ctx, cancel := context.WithCancel(t.Context())
	_, err := w.Session.Upload(ctx, dir, files, func(sent, total int64) {
		if sent > total/2 {
			cancel()
		}
	})
	wantError(t, err, context.Canceled, "")
	equal(t, len(gateway.Staged()) > 1, true)
	must(t, w.Session.RemoveDir(ctx, dir))
	equal(t, gateway.Staged(), nil)

	gateway.Inject(fault{Kind: databrickstest.Denied, Match: "part-00002"})
	_, err = w.Session.Upload(t.Context(), dir, files, nil)
	wantError(t, err, databricks.ErrPermission, "WRITE VOLUME")
	_, err = w.Session.Upload(t.Context(), strings.Replace(dir, databrickstest.Volume, "absent", 1), files, nil)
	wantError(t, err, nil, "does not exist")

	gateway.Inject(fault{Kind: databrickstest.Unavailable, Match: "part-00008", Times: 2})
	paths, err := w.Session.Upload(t.Context(), dir, files, nil)
	must(t, err)
	equal(t, len(gateway.Statements()), statements)
	equal(t, texts(w.Query(t, "SELECT * FROM csv.`"+paths[8]+"`")), []string{"8"})
}
