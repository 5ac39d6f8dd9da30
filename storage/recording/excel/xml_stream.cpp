#include "storage/recording/excel/xml_stream.h"

#include <expat.h>
#include <fmt/core.h>

#include <exception>

#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench::excel {
namespace {

constexpr int maxNestingDepth = 64;
constexpr std::size_t maxTagBytes = 1'000'000;

std::string_view localName(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

/// Carries exceptions past expat, which is C.
struct Reading {
  XML_Parser parser;
  const XmlHandlers& handlers;
  std::exception_ptr failure;
  int depth = 0;
  std::size_t sinceEvent = 0;  ///< Bytes.

  template <class Action>
  static void guard(void* self, const Action& action) {
    auto& reading = *static_cast<Reading*>(self);
    reading.sinceEvent = 0;
    try {
      if (!reading.failure) {
        action(reading);
      }
    } catch (...) {
      reading.failure = std::current_exception();
      XML_StopParser(reading.parser, XML_FALSE);
    }
  }

  static void open(void* self, const char* name, const char** attributes) {
    guard(self, [&](Reading& reading) {
      if (++reading.depth > maxNestingDepth) {
        throw InputError(fmt::format("nests deeper than {} levels, which is the maximum", maxNestingDepth));
      }
      if (reading.handlers.open) {
        reading.handlers.open({localName(name), attributes});
      }
    });
  }

  static void close(void* self, const char* name) {
    guard(self, [&](Reading& reading) {
      --reading.depth;
      if (reading.handlers.close) {
        reading.handlers.close(localName(name));
      }
    });
  }

  static void text(void* self, const char* piece, int size) {
    guard(self, [&](Reading& reading) {
      if (reading.handlers.text) {
        reading.handlers.text({piece, static_cast<std::size_t>(size)});
      }
    });
  }

  static void doctype(void* self, const char* /*name*/, const char* /*system*/, const char* /*id*/,
                      int /*subset*/) {
    guard(self,
          [](Reading& /*reading*/) { throw InputError("declares a document type, which no workbook does"); });
  }
};

}  // namespace

std::string_view XmlElement::attribute(std::string_view wanted) const {
  for (const char* const* pair = attributes; *pair != nullptr; pair += 2) {
    if (localName(pair[0]) == wanted) {
      return pair[1];
    }
  }
  return {};
}

void streamXml(const ZipArchive& archive, const ZipArchive::Entry& entry, const XmlHandlers& handlers,
               const ReadProgress& progress) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                            XML_ParserFree);
  if (!parser) {
    throw std::bad_alloc();
  }
  Reading reading{parser.get(), handlers};
  XML_SetUserData(parser.get(), &reading);
  XML_SetElementHandler(parser.get(), Reading::open, Reading::close);
  XML_SetCharacterDataHandler(parser.get(), Reading::text);
  XML_SetStartDoctypeDeclHandler(parser.get(), Reading::doctype);
  const auto feed = [&](std::string_view piece) {
    reading.sinceEvent += piece.size();
    const XML_Status status =
        XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0);
    if (reading.failure) {
      std::rethrow_exception(reading.failure);
    }
    if (status != XML_STATUS_OK || reading.sinceEvent > maxTagBytes) {
      throw InputError(fmt::format("its part {} is damaged: {}", inQuotes(entry.name),
                                   status != XML_STATUS_OK ? XML_ErrorString(XML_GetErrorCode(parser.get()))
                                                           : "a tag is longer than 1 MB"));
    }
  };
  ProgressMeter meter(progress, entry.size);
  std::size_t done = 0;
  archive.stream(entry, [&](std::string_view piece) {
    feed(piece);
    meter.reach(done += piece.size());
  });
  feed({});
}

}  // namespace twinbench::excel
