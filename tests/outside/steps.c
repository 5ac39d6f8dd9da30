// usage: steps PLUGIN MODEL STEP
// Drives an exported twin through stock MuJoCo's C interface. Reads one control for each step, and prints the
// position before that step.
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  char text[1000] = "usage: steps PLUGIN MODEL STEP";
  mjModel* model = NULL;
  if (argc == 4) {
    mj_loadPluginLibrary(argv[1]);
    model = mj_loadXML(argv[2], NULL, text, sizeof text);
  }
  if (model == NULL) {
    puts(text);
    return 2;
  }
  model->opt.timestep = strtod(argv[3], NULL);
  mjData* data = mj_makeData(model);
  mj_resetDataKeyframe(model, data, mj_name2id(model, mjOBJ_KEY, "start"));
  while (fgets(text, sizeof text, stdin) != NULL) {
    printf("%.17g\n", data->qpos[0]);
    data->ctrl[0] = strtod(text, NULL);
    mj_step(model, data);
  }
  mj_deleteData(data);
  mj_deleteModel(model);
  return 0;
}
