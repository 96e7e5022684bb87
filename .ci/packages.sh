# shellcheck shell=bash
# The stages of .ci/slow that build the tarball and the packages.

: "${jobs:?}" "${no_gpu:?}" "${top:?}"

stage_distcheck() {
    configure "${no_gpu[@]}"
    make -j "$jobs" distcheck DISTCHECK_CONFIGURE_FLAGS="${no_gpu[*]} --program-prefix=x-"
}

# To save time, these hold few targets and skip the tests. The stages `reproducible` and
# `clean-system` do neither.
stage_deb() {
    configure "${no_gpu[@]}"
    make dist
    local tarball=(gpugauge-*.tar.gz) version
    version=$(basename "${tarball[0]#gpugauge-}" .tar.gz)
    mv "${tarball[0]}" "gpugauge_$version.orig.tar.gz"
    tar -xf "gpugauge_$version.orig.tar.gz"
    # -d: the CUDA toolkit need not come from a package.
    (cd "gpugauge-$version" && HIP_ARCH='gfx908;gfx90a:xnack+' CUDA_ARCH=sm_90 \
        DEB_BUILD_OPTIONS=nocheck dpkg-buildpackage -us -uc -d -Ppkg.gpugauge.cuda,nocheck)
    lintian --allow-root --fail-on error,warning ./*.changes
}

# With the tests, and with flags like Fedora's, whose hardening must reach the device compilers.
stage_rpm() {
    local flags='-O2 -g -pipe -Wall -Werror=format-security -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2'
    flags+=' -fstack-protector-strong -fstack-clash-protection -fcf-protection'
    configure "${no_gpu[@]}"
    make rpm RPMBUILD_FLAGS="--noclean --with cuda --define 'cuda_arch sm_90' --define 'optflags $flags' \
        --define 'rocm_gpu_list_default \"gfx90a:xnack+;gfx1030\"'"
    grep '^HIPFLAGS = .*-Xarch_host -D_FORTIFY_SOURCE=2 .*-fcf-protection' rpmbuild/BUILD/*/Makefile
    rpmlint --strict -c "$top/rpm/rpmlint.toml" rpmbuild/SRPMS/*.rpm rpmbuild/RPMS/*/*.rpm
}

# build_packages FOLDER: -d, since the CUDA toolkit need not come from a package.
build_packages() {
    copy_source "$1/source"
    (cd "$1/source" &&
        DEB_BUILD_OPTIONS=nocheck dpkg-buildpackage -b -us -uc -d -Ppkg.gpugauge.cuda,nocheck)
    (cd "$1" && sha256sum ./*.deb) >"$1.sums"
}

stage_reproducible() {
    build_packages one
    (umask 002 && TZ=Asia/Tokyo build_packages 'another-folder')
    diff one.sums another-folder.sums
    lintian --allow-root --fail-on error,warning one/*.changes
}
