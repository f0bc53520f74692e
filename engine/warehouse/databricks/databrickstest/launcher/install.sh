#!/bin/sh
# Installs Spark and Delta Lake's jars into the folder $1. Does nothing when they are there.
set -eu
home=$1
# Delta has no build for a later Spark.
spark=4.2.0
delta=4.4.1
stamp="$home/installed-$spark-$delta"

missing=
command -v java >/dev/null || missing="$missing default-jre-headless"
if [ ! -e "$stamp" ]; then
	python3 -c 'import ensurepip, venv' 2>/dev/null || missing="$missing python3-venv"
	command -v mvn >/dev/null || missing="$missing maven"
fi
if [ -n "$missing" ]; then
	echo "Installing$missing" >&2
	as_root=
	[ "$(id -u)" = 0 ] || as_root=sudo
	$as_root apt-get update -qq
	# shellcheck disable=SC2086 # one word a package
	$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
fi
[ ! -e "$stamp" ] || exit 0

echo "Installing Spark $spark and Delta Lake $delta into $home" >&2
python3 -m venv "$home/venv"
"$home/venv/bin/pip" install --quiet --no-deps "pyspark==$spark"
ln -sfn "$("$home/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/pyspark" "$home/spark"
rm -rf "$home/delta"
for artifact in delta-spark_4.2_2.13 delta-storage; do
	(cd "$home" && mvn --quiet --batch-mode dependency:copy "-Dartifact=io.delta:$artifact:$delta" -DoutputDirectory=delta)
done
touch "$stamp"
