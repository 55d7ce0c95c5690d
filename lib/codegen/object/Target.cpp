#include "codegen/object/Target.h"

#include "semantics/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace pleat {
namespace {

/// LLVM reads a misspelt part of a triple as if it were left out.
bool hasUnknownPart(const Triple &triple) {
  auto isUnknown = [](bool isParsed, StringRef name) {
    return !isParsed &&
           !is_contained({"", "unknown", "none", "elf", "w64"}, name);
  };
  return isUnknown(triple.getVendor() != Triple::UnknownVendor,
                   triple.getVendorName()) ||
         isUnknown(triple.getOS() != Triple::UnknownOS, triple.getOSName()) ||
         isUnknown(triple.getEnvironment() != Triple::UnknownEnvironment,
                   triple.getEnvironmentName());
}

bool isSupported(const Triple &triple) {
  switch (triple.getArch()) {
  case Triple::x86_64:
  case Triple::aarch64:
    return !triple.isX32() && !triple.isWindowsArm64EC() &&
           triple.getEnvironment() != Triple::GNUILP32 &&
           (triple.isOSBinFormatELF() ||
            (triple.isOSBinFormatMachO() && triple.isOSDarwin()) ||
            (triple.isOSBinFormatCOFF() && triple.isOSWindows()));
  case Triple::arm:
  case Triple::thumb:
    return triple.isOSBinFormatELF();
  case Triple::wasm32:
    return triple.isOSBinFormatWasm();
  default:
    return false;
  }
}

bool passesFloatsInRegisters(const Triple &triple) {
  return triple.getEnvironmentName().contains("eabihf");
}

std::string defaultCpu(const Triple &triple) {
  if (triple.isX86())
    return "x86-64";
  if (passesFloatsInRegisters(triple)) {
    if (triple.getSubArch() == Triple::ARMSubArch_v7em)
      return "cortex-m4";
    if (triple.getSubArch() == Triple::ARMSubArch_v8m_mainline)
      return "cortex-m33";
    if (triple.getSubArch() == Triple::NoSubArch)
      return "arm1176jzf-s";
  }
  return "generic";
}

/// LLVM's generic Armv7-A has an FPU with 32 double registers. The hard-float
/// ABI promises only 16 of them, and the soft-float one no FPU at all.
std::vector<std::string> baselineArmFpu(const Triple &triple) {
  if (!passesFloatsInRegisters(triple))
    return {"-fpregs"};
  if (triple.getSubArch() == Triple::ARMSubArch_v7 ||
      triple.getSubArch() == Triple::ARMSubArch_v7ve)
    return {"+vfp3d16", "-d32"};
  return {};
}

std::vector<std::string> hostFeatures() {
  std::vector<std::string> features;
  for (const auto &feature : sys::getHostCPUFeatures())
    features.push_back((feature.second ? "+" : "-") + feature.first().str());
  llvm::sort(features);
  return features;
}

absl::Status addFeatures(StringRef list, const MCSubtargetInfo &known,
                         std::vector<std::string> &features) {
  SmallVector<StringRef> items;
  list.split(items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef item : items) {
    if (!item.starts_with("+") && !item.starts_with("-"))
      return invalid("the feature '{}' must start with + or -", item.str());
    if (none_of(known.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &feature) {
                  return item.drop_front() == feature.Key;
                }))
      return invalid("{} has no feature '{}'", known.getTargetTriple().str(),
                     item.drop_front().str());
    features.push_back(item.str());
  }
  return absl::OkStatus();
}

/// What the triple's calling convention needs and the CPU lacks, if anything.
std::string_view lackOf(const MCSubtargetInfo &cpu) {
  const Triple &triple = cpu.getTargetTriple();
  if (triple.isX86() && !cpu.checkFeatures("+64bit"))
    return "64-bit mode";
  if (triple.isX86() &&
      (!cpu.checkFeatures("+sse2") || cpu.checkFeatures("+soft-float")))
    return "SSE2";
  if ((triple.isAArch64() && !cpu.checkFeatures("+fp-armv8")) ||
      (isArm32(triple) && passesFloatsInRegisters(triple) &&
       !cpu.checkFeatures("+vfp2sp")))
    return "an FPU";
  if (isArm32(triple) && cpu.checkFeatures("+soft-float"))
    return "a float ABI, which the triple chooses and +soft-float overrides";
  return "";
}

} // namespace

bool isArm32(const Triple &triple) {
  return triple.isARM() || triple.isThumb();
}

bool isBareMetal(const Triple &triple) {
  return triple.isOSUnknown() && !triple.isWasm();
}

absl::StatusOr<std::unique_ptr<TargetMachine>>
createTarget(const TargetSpec &spec) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();

  Triple host(Triple::normalize(sys::getProcessTriple()));
  Triple triple =
      spec.triple.empty() ? host : Triple(Triple::normalize(spec.triple));
  std::string ignored;
  const Target *target = TargetRegistry::lookupTarget(triple, ignored);
  if (!target || hasUnknownPart(triple) || !isSupported(triple))
    return invalid("cannot compile for '{}'; the target must be an x86-64, "
                   "AArch64, Arm or wasm32 triple, such as x86_64-linux-gnu, "
                   "aarch64-linux-gnu, thumbv7em-none-eabihf or wasm32",
                   spec.triple);

  std::string cpu = spec.cpu.empty() ? defaultCpu(triple) : spec.cpu;
  std::vector<std::string> features;
  if (cpu == "native") {
    if (triple.getArch() != host.getArch())
      return invalid("this machine's CPU is not one of {}", triple.str());
    cpu = sys::getHostCPUName();
    features = hostFeatures();
  } else if (triple.isWasm()) {
    features = {"+simd128"};
  } else if (cpu == "generic" && isArm32(triple)) {
    features = baselineArmFpu(triple);
  }
  std::unique_ptr<MCSubtargetInfo> known(
      target->createMCSubtargetInfo(triple, "", ""));
  if (!known->isCPUStringValid(cpu))
    return invalid("{} has no CPU '{}'", triple.str(), cpu);
  PLEAT_TRY(addFeatures(spec.features, *known, features));
  // These vector units flush subnormals in every mode.
  if (isArm32(triple))
    features.insert(features.end(), {"-neon", "-mve"});

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  options.FunctionSections = options.DataSections = true;
  if (isArm32(triple))
    options.FloatABIType =
        passesFloatsInRegisters(triple) ? FloatABI::Hard : FloatABI::Soft;
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
      triple, cpu, join(features, ","), options,
      isBareMetal(triple) || triple.isWasm() ? Reloc::Static : Reloc::PIC_));
  if (std::string_view lack = lackOf(*machine->getMCSubtargetInfo());
      !lack.empty())
    return invalid("{} needs {}; choose another CPU than '{}', or other "
                   "features",
                   triple.str(), lack, cpu);
  return machine;
}

} // namespace pleat
