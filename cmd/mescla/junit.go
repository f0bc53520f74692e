package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"

	"mescla/engine"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr,omitempty"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Flow    string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Seconds string       `xml:"time,attr"`
	Failure *junitDetail `xml:"failure"`
	Skipped *junitDetail `xml:"skipped"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes nothing if the path is empty.
func writeJUnit(path, flowName string, testResults []engine.TestResult) error {
	if path == "" {
		return nil
	}
	suite := junitSuite{Name: flowName, Tests: len(testResults)}
	for _, testResult := range testResults {
		result := junitCase{Flow: flowName, Name: cmp.Or(testResult.Name, "local test run"), Seconds: fmt.Sprintf("%.3f", testResult.Took.Seconds())}
		if testResult.Err != nil {
			suite.Failures++
			result.Failure = &junitDetail{Message: testResult.Err.Error(), Text: explanation(testResult)}
		} else if testResult.Name == "" {
			suite.Skipped++
			result.Skipped = &junitDetail{Message: "the flow ran with its stand-ins, and no saved test compared the result"}
		}
		suite.Cases = append(suite.Cases, result)
	}
	document, err := xml.MarshalIndent(suite, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(document)+"\n"), 0o666)
}
