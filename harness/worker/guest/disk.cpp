#include "disk.hpp"

#include <sys/io.h>

#include "../posix.hpp"
#include "mailbox.hpp"

namespace isadiff::guest {
namespace {

// The first ATA channel.
constexpr uint16_t data_port = 0x1f0;
constexpr uint16_t count_port = 0x1f2;
constexpr uint16_t address_port = 0x1f3;
constexpr uint16_t command_port = 0x1f7;
constexpr uint16_t control_port = 0x3f6;
constexpr uint8_t no_interrupts = 0x02;
constexpr uint8_t busy = 0x80;
constexpr uint8_t read_sectors = 0x20;
constexpr uint8_t write_sectors = 0x30;
constexpr uint32_t first_drive_by_lba = 0xe0000000;

constexpr uint16_t debug_port = 0xe9;

void wait_for_drive() {
  while ((inb(command_port) & busy) != 0) continue;
}

template <class Move>
void transfer(uint8_t command, uint64_t offset, size_t size, const Move& move_sector) {
  if (size == 0) return;
  const uint32_t address = first_drive_by_lba | offset / mailbox::sector;
  for (int byte = 3; byte >= 0; --byte) outb(address >> 8 * byte, address_port + byte);
  // A count of 0 means 256.
  outb((size + mailbox::sector - 1) / mailbox::sector, count_port);
  outb(command, command_port);
  for (size_t done = 0; done < size; done += mailbox::sector) {
    wait_for_drive();
    move_sector(done);
  }
  wait_for_drive();
}

}  // namespace

void claim_ports() {
  posix::check(ioperm(0, control_port + 1, 1), "ioperm");
  outb(no_interrupts, control_port);
}

void read_disk(uint64_t offset, void* buffer, size_t size) {
  transfer(read_sectors, offset, size, [=](size_t done) {
    insw(data_port, static_cast<char*>(buffer) + done, mailbox::sector / 2);
  });
  // glibc's insw does not tell the compiler that it writes memory.
  asm volatile("" ::: "memory");
}

void write_disk(uint64_t offset, const void* buffer, size_t size) {
  asm volatile("" ::: "memory");
  transfer(write_sectors, offset, size, [=](size_t done) {
    outsw(data_port, static_cast<const char*>(buffer) + done, mailbox::sector / 2);
  });
}

void ring(char signal) { outb(signal, debug_port); }

}  // namespace isadiff::guest
