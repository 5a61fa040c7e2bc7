package apitest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
)

// Program is a server that one test runs on loopback for itself.
type Program struct {
	// Address is where it listens.
	Address string

	t    *testing.T
	name string
	args []string
	cmd  *exec.Cmd
}

// FreePorts are distinct, and lie below those that the system hands out, so that no other socket takes one before it is used.
func FreePorts(t *testing.T, count int) (ports []string) {
	t.Helper()
	for _, offset := range rand.Perm(12_000) {
		port := fmt.Sprint(20_000 + offset)
		// Holding the UDP port of the same number keeps other tests, in any process, from drawing it.
		claim, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:"+port)
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = claim.Close() })
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:"+port); err == nil && listener.Close() == nil {
			ports = append(ports, port)
		}
		if len(ports) == count {
			break
		}
	}
	require.Len(t, ports, count)
	return ports
}

func startProgram(t *testing.T, name, port string, args ...string) *Program {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(name, "is not on PATH")
	}
	p := &Program{Address: "127.0.0.1:" + port, t: t, name: name, args: args}
	t.Cleanup(p.Kill)
	p.Start()
	return p
}

// Start runs the program, again after Kill, and returns once it listens.
func (p *Program) Start() {
	p.t.Helper()
	p.cmd = exec.CommandContext(p.t.Context(), p.name, p.args...)
	require.NoError(p.t, p.cmd.Start())
	require.Eventually(p.t, func() bool {
		conn, err := net.Dial("tcp", p.Address)
		return err == nil && conn.Close() == nil
	}, 2*time.Minute, 20*time.Millisecond, "%s did not start", p.cmd)
}

// Kill ends the program at once.
func (p *Program) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()
}

// StartRedis runs a redis-server, which comes back from Kill with what it last was told to SAVE.
// As a node of a cluster, it also returns the port on which the others meet it.
func StartRedis(t *testing.T, clustered bool) (server *Program, clusterPort string) {
	t.Helper()
	ports := FreePorts(t, 2)
	args := []string{"--bind", "127.0.0.1", "--port", ports[0], "--save", "", "--dir", t.TempDir()}
	if clustered {
		args = append(args, "--cluster-enabled", "yes", "--cluster-port", ports[1])
	}
	return startProgram(t, "redis-server", ports[0], args...), ports[1]
}

// StartS3 runs a SeaweedFS with one empty bucket, and returns the settings that reach it.
func StartS3(t *testing.T) (*Program, app.S3Settings) {
	t.Helper()
	settings := app.S3Settings{S3Region: "us-east-1", S3AccessKey: "pethome", S3SecretKey: "only-for-this-test"}
	dir, ports := t.TempDir(), FreePorts(t, 8)
	keys := filepath.Join(dir, "keys.json")
	require.NoError(t, os.WriteFile(keys, fmt.Appendf(nil, `{"identities": [{"name": "pethome", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": %q, "secretKey": %q}]}]}`, settings.S3AccessKey, settings.S3SecretKey), 0o600))
	args := []string{
		"-logdir=" + dir, "server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
		"-master.electionTimeout=1s", "-master.volumeSizeLimitMB=16", "-volume.max=32", "-volume.minFreeSpace=0", "-s3", "-s3.config=" + keys, "-s3.port.iceberg=0",
	}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+part+".port="+ports[2*i], "-"+part+".port.grpc="+ports[2*i+1])
	}
	server := startProgram(t, "weed", ports[0], args...)
	client, err := minio.New(server.Address, &minio.Options{Creds: credentials.NewStaticV4(settings.S3AccessKey, settings.S3SecretKey, "")})
	require.NoError(t, err)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.NoError(c, client.MakeBucket(t.Context(), "shop", minio.MakeBucketOptions{}))
	}, time.Minute, 100*time.Millisecond)
	// The first write waits for a volume.
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, err := client.PutObject(t.Context(), "shop", "ready", strings.NewReader("yes"), 3, minio.PutObjectOptions{})
		assert.NoError(c, err)
	}, 2*time.Minute, 100*time.Millisecond)
	settings.S3URL = "http://" + server.Address + "/shop/uploads"
	return server, settings
}
