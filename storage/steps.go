package storage

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"

	"mescla/engine"
)

// A storedStep has its statements kept apart, since a flow sends mostly the same ones at every run.
type storedStep struct {
	engine.Record
	Digests []string `json:"digests,omitempty"`
}

func stepsKey(run uint64) []byte { return append([]byte("steps "), number(run)...) }

func statementKey(digest string) []byte { return []byte("statement " + digest) }

func putSteps(snapshots bucket, run Run) error {
	steps := make([]storedStep, len(run.Steps))
	for i, step := range run.Steps {
		for _, statement := range step.Statements {
			sum := digest([]byte(statement))
			if err := snapshots.putBytesIfAbsent(statementKey(sum), func() []byte { return packed(statement) }); err != nil {
				return err
			}
			steps[i].Digests = append(steps[i].Digests, sum)
		}
		steps[i].Record, steps[i].Statements = step, nil
	}
	return put(snapshots, stepsKey(run.Number), steps)
}

func stepsOf(snapshots bucket, run uint64) (records []engine.Record, err error) {
	steps, _, err := get[[]storedStep](snapshots, stepsKey(run))
	for _, step := range steps {
		for _, sum := range step.Digests {
			data, corrupt := snapshots.getBytes(statementKey(sum))
			statement, unreadable := unpacked(data)
			step.Statements, err = append(step.Statements, statement), cmp.Or(err, corrupt, unreadable)
		}
		records = append(records, step.Record)
	}
	return records, err
}

func packed(text string) []byte {
	var data bytes.Buffer
	packer := gzip.NewWriter(&data)
	_, _ = io.WriteString(packer, text) // a buffer takes anything
	_ = packer.Close()
	return data.Bytes()
}

func unpacked(data []byte) (string, error) {
	unpacker, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(unpacker)
	}
	if err != nil {
		return "", errGarbled
	}
	return string(data), nil
}
