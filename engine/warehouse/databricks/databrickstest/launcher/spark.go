package main

import (
	"context"
	_ "embed"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

//go:embed install.sh
var installScript string

const startLimit = 5 * time.Minute

// settings make Spark quick and small on two cores. None but the first five bears on a result.
var settings = []string{
	"spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
	"spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
	"spark.sql.sources.default=delta",
	"spark.sql.session.timeZone=UTC",
	"spark.sql.ansi.enabled=true",
	"spark.databricks.delta.properties.defaults.checkpointInterval=100000",
	"spark.driver.host=127.0.0.1",
	"spark.driver.bindAddress=127.0.0.1",
	"spark.ui.enabled=false",
	"spark.sql.shuffle.partitions=2",
	"spark.databricks.delta.snapshotPartitions=1",
	"spark.sql.ui.retainedExecutions=5",
	"spark.ui.retainedJobs=20",
	"spark.ui.retainedStages=20",
	"spark.sql.thriftserver.ui.retainedStatements=5",
	"spark.sql.ui.explainMode=simple",
	// The parser's cache would otherwise grow until it fills the heap.
	"spark.sql.parser.manageParserCaches=true",
	"spark.sql.parser.parserDfaCacheFlushThreshold=50000",
	"spark.sql.codegen.cache.maxEntries=2000",
	"spark.sql.artifact.isolation.enabled=false",
	"spark.log.level=ERROR",
}

// spark is a running Thrift server.
type spark struct {
	address string
	dir     string // its tables, metastore and log
	process *exec.Cmd
	ended   chan struct{}
}

// install returns the directory that holds Spark and Delta Lake.
func install(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	home := filepath.Join(cache, "mescla", "test-warehouse")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(home, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	script := exec.CommandContext(ctx, "sh", "-c", installScript, "install.sh", home)
	script.Stdout, script.Stderr = os.Stderr, os.Stderr
	return home, script.Run()
}

// startSpark returns once the server accepts connections.
func startSpark(ctx context.Context) (*spark, error) {
	home, err := install(ctx)
	if err != nil {
		return nil, fmt.Errorf("installing Spark: %w", err)
	}
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	_ = free.Close()
	dir, err := os.MkdirTemp("", "mescla-spark-")
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, "spark.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s := &spark{address: free.Addr().String(), dir: dir, ended: make(chan struct{})}
	s.process = command(home, dir, free.Addr().(*net.TCPAddr).Port)
	s.process.Stdout, s.process.Stderr = log, log
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = s.process.Wait()
		close(s.ended)
	}()
	if err := s.await(ctx); err != nil {
		s.kill()
		return nil, fmt.Errorf("%w. See %s", err, log.Name())
	}
	return s, nil
}

// command uses the binary transport, since Spark's HTTP transport listens on every interface.
func command(home, dir string, port int) *exec.Cmd {
	arguments := []string{
		"--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "--master", "local[2]", "--driver-memory", "4g",
		"--driver-class-path", filepath.Join(home, "delta", "*"),
		"--driver-java-options", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -Duser.timezone=UTC -Djava.io.tmpdir=" + dir,
	}
	for _, setting := range settings {
		arguments = append(arguments, "--conf", setting)
	}
	arguments = append(arguments, "spark-internal")
	for _, setting := range []string{
		"hive.server2.thrift.bind.host=127.0.0.1", "hive.server2.thrift.port=" + strconv.Itoa(port),
		"hive.server2.authentication=NOSASL", "hive.server2.enable.doAs=false", "hive.server2.logging.operation.enabled=false",
		"hive.exec.scratchdir=" + filepath.Join(dir, "scratch"),
		"javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
	} {
		arguments = append(arguments, "--hiveconf", setting)
	}
	submit := exec.Command(filepath.Join(home, "spark", "bin", "spark-submit"), arguments...)
	submit.Dir = dir
	submit.Env = append(os.Environ(), "SPARK_HOME="+filepath.Join(home, "spark"), "SPARK_LOCAL_IP=127.0.0.1", "LC_ALL=C.UTF-8")
	return submit
}

func (s *spark) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		if socket, err := net.Dial("tcp", s.address); err == nil {
			return socket.Close()
		}
		select {
		case <-s.ended:
			return fmt.Errorf("Spark ended as it started: %s", s.process.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("Spark did not start: %w", ctx.Err())
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (s *spark) kill() {
	_ = s.process.Process.Kill()
	<-s.ended
}

// stop ends the server and removes its tables. If it has ended by itself, the end of its log says why.
func (s *spark) stop() {
	select {
	case <-s.ended:
		log, _ := os.ReadFile(filepath.Join(s.dir, "spark.log"))
		fmt.Fprintf(os.Stderr, "Spark ended early (%s):\n%s\n", s.process.ProcessState, log[max(0, len(log)-8000):])
	default:
	}
	s.kill()
	_ = os.RemoveAll(s.dir)
}
