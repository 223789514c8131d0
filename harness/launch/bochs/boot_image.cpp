#include "harness/launch/bochs/boot_image.hpp"

#include <array>
#include <cstdlib>

#include "harness/process/parts.hpp"
#include "harness/process/process.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* boot_loader = "/usr/lib/ISOLINUX/isolinux.bin";
constexpr const char* boot_loader_core = "/usr/lib/syslinux/modules/bios/ldlinux.c32";

// 321 and 323 are XSAVEC and XSAVES. Bochs gives their sizes wrongly, and Linux would turn AVX off.
// Linux would take the clock rate from the CPU model, and so run 30 times slow. The rest of the
// options shorten the boot.
constexpr const char* linux_options =
    "isadiff_guest=1 console=ttyS0,115200 quiet clearcpuid=fsrm,pku,321,323 "
    "tsc_early_khz=50000 tsc=reliable "
    "mitigations=off cryptomgr.notests nokaslr no_timer_check noreplace-smp init_on_alloc=0 "
    "acpi=off pci=off ipv6.disable=1 audit=0 nowatchdog lsm=capability "
    "initcall_blacklist=ftrace_check_for_weak_functions,trace_eval_init,tracer_init_tracefs,"
    "init_kprobe_trace,init_kprobes,slab_sysfs_init,load_system_certificate_list,i8042_init";

constexpr const char* recipe = R"(set -e
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
cp "$1" "$stage/init"
cp "$2" "$stage/linux"
cp "$3" "$4" "$stage"
cd "$stage"
echo init | cpio --quiet -o -H newc >initrd
echo "default linux initrd=initrd $5" >isolinux.cfg
xorriso -as mkisofs -quiet -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table . >"$6"
)";

// Where scripts/setup-emulators puts it, for one user or for all. Empty if there is none.
fs::path guest_linux() {
  const char* chosen = std::getenv("ISADIFF_GUEST_LINUX");
  const char* home = std::getenv("HOME");
  std::vector<fs::path> places{"/usr/local/share/isadiff/vmlinuz"};
  if (home != nullptr)
    places.insert(places.begin(), fs::path(home) / ".local/share/isadiff/vmlinuz");
  if (chosen != nullptr) places = {chosen};
  for (const fs::path& place : places) {
    if (access(place.c_str(), R_OK) == 0) return place;
  }
  return {};
}

}  // namespace

std::string missing_for_bochs() {
  for (const char* program : {"bochs", "xorriso", "cpio"}) {
    if (find_program(program).empty()) return program;
  }
  if (!fs::exists(boot_loader)) return "isolinux";
  if (!fs::exists(boot_loader_core)) return "syslinux-common";
  return guest_linux().empty() ? "a Linux kernel for Bochs" : "";
}

posix::Descriptor make_boot_image() {
  posix::Descriptor image = posix::memory_file("isadiff-boot");
  Process maker({{"/bin/sh", "-c", recipe, "sh", parts_folder() / "isadiff-guest", guest_linux(),
                  boot_loader, boot_loader_core, linux_options, path_of(image.get())}});
  if (maker.wait() != 0) throw std::runtime_error("making the boot image " + maker.epitaph());
  return image;
}

}  // namespace isadiff
