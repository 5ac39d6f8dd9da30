#include "storage/recording/matlab/hdf5_repair.h"

#include <hdf5.h>

#include <vector>

namespace twinbench::matlab {
namespace {

constexpr const char* classKey = "MATLAB_class";
constexpr const char* fieldsKey = "MATLAB_fields";

/// HDF5's calls take a handle that has failed, and fail in turn, so only results need checking.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() { H5Idec_ref(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t stringType(std::size_t size) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, size);
  return type;
}

void addAttribute(hid_t object, const char* key, hid_t type, hid_t space, const void* data) {
  H5Awrite(Handle(H5Acreate2(object, key, type, space, H5P_DEFAULT, H5P_DEFAULT)), type, data);
}

void addClass(hid_t object, const std::string& name) {
  addAttribute(object, classKey, Handle(stringType(name.size())), Handle(H5Screate(H5S_SCALAR)), name.data());
}

/// HDF5 converts any number to a double as it is read.
void supplyClass(hid_t object) {
  const bool isGroup = H5Iget_type(object) == H5I_GROUP;
  const H5T_class_t kind = isGroup ? H5T_NO_CLASS : H5Tget_class(Handle(H5Dget_type(object)));
  if (isGroup || kind == H5T_FLOAT || kind == H5T_INTEGER) {
    addClass(object, isGroup ? "struct" : "double");
  }
}

void restateClass(hid_t object) {
  std::string name(64, '\0');
  {
    const Handle attribute(H5Aopen(object, classKey, H5P_DEFAULT));
    if (H5Tget_strpad(Handle(H5Aget_type(attribute))) != H5T_STR_NULLPAD ||
        H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1 ||
        H5Aread(attribute, Handle(stringType(name.size())), name.data()) < 0) {
      return;
    }
  }
  H5Adelete(object, classKey);
  addClass(object, name.substr(0, name.find('\0')));
}

herr_t collectName(hid_t /*group*/, const char* name, const H5L_info_t* link, void* names) {
  if (link->type == H5L_TYPE_HARD && *name != '#') {  // "#refs#" holds the elements of cells.
    static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  }
  return 0;
}

void listFields(hid_t group) {
  std::vector<std::string> names;
  H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collectName, &names);
  std::vector<hvl_t> fields;
  fields.reserve(names.size());
  for (std::string& name : names) {
    fields.push_back({name.size(), name.data()});
  }
  if (const hsize_t count = fields.size(); count > 1) {
    addAttribute(group, fieldsKey, Handle(H5Tvlen_create(Handle(stringType(1)))),
                 Handle(H5Screate_simple(1, &count, nullptr)), fields.data());
  }
}

herr_t repairObject(hid_t file, const char* name, const H5L_info_t* link, void* /*nothing*/) {
  if (link->type != H5L_TYPE_HARD) {
    return 0;
  }
  const Handle object(H5Oopen(file, name, H5P_DEFAULT));
  if (H5Aexists(object, classKey) == 0 && *name != '#') {
    supplyClass(object);
  }
  if (H5Aexists(object, classKey) > 0) {
    restateClass(object);
    if (H5Iget_type(object) == H5I_GROUP && H5Aexists(object, fieldsKey) == 0) {
      listFields(object);
    }
  }
  return 0;
}

}  // namespace

void repairForMatio(const std::string& path) {
  H5Lvisit(Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)), H5_INDEX_NAME, H5_ITER_INC, repairObject,
           nullptr);
}

}  // namespace twinbench::matlab
