import os
import shutil
import struct
import time

from tool import ODD_NAME, ODD_NAME_IN_JSON, ODD_NAME_PRINTED, SCALE, SOURCE, ToolTest

OTHER_BUILD = SOURCE / "tests/pipeline/cache/stored/format1.cache"
NVIDIA = struct.pack("<4I16s", 32, 1, 0x10DE, 0x2204, b"\xab" * 16) + b"their own data"


class CacheTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("a.comp", SCALE)
        self.write("b.comp", SCALE.replace("*=", "+="))
        self.make("ab.bin", "a.comp", "b.comp")

    def make(self, name, *arguments):
        self.scoria("compile", *arguments, "-o", name)

    def names(self, cache, code=0):
        return sorted(entry["source_name"] for entry in self.json("cache", "list", cache, code=code)["entries"])

    def damage_last_entry(self, name):
        data = bytearray(self.read(name))
        data[-40] ^= 1
        self.write(name, data)

    def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(self):
        self.addCleanup(os.umask, os.umask(0o027))
        self.make("new.bin", "a.comp")
        self.assertEqual((self.folder / "new.bin").stat().st_mode & 0o777, 0o640)
        (self.folder / "new.bin").chmod(0o604)
        self.make("new.bin", "b.comp")
        self.assertEqual((self.folder / "new.bin").stat().st_mode & 0o777, 0o604)

    def test_list_has_a_line_for_each_entry(self):
        out = self.scoria("cache", "list", "ab.bin").stdout
        self.assertRegex(out, r"(?m)^[0-9a-f]{12}  cpu +this +\d+  compute +main +a.comp$")
        self.assertRegex(out, r"ab.bin: 2 entries in \d+ bytes, 0 from other builds; 0 damaged")

    def test_show_finds_an_entry_by_id_or_by_name(self):
        [shown] = self.json("cache", "show", "ab.bin", "b.comp")["entries"]
        [compiled] = self.json("compile", "b.comp", "--asm")["shaders"]
        for part in ["key", "statistics", "disassembly"]:
            self.assertEqual(shown[part], compiled[part])
        out = self.scoria("cache", "show", "ab.bin", shown["id"][:8]).stdout
        self.assertRegex(out, r"(?s)subgroup_size +8.*instructions +\d+.*; b.comp:6  values")
        self.assertNotIn("a.comp", out)
        self.assert_refused("no sound entry with the id or source name 'c.comp'", "cache", "show", "ab.bin", "c.comp")

    def test_verify_names_the_damaged_entry_and_the_cause(self):
        self.scoria("cache", "verify", "ab.bin")
        last = self.json("cache", "list", "ab.bin")["entries"][-1]
        self.damage_last_entry("ab.bin")
        self.assertRegex(self.scoria("cache", "verify", "ab.bin", code=1).stderr,
                         f"entry {last['id'][:12]}: {last['source_name']}: .*checksum")
        report = self.json("cache", "verify", "ab.bin", code=1)
        self.assertEqual((report["entry_count"], report["damage"][0]["id"]), (1, last["id"]))

    def test_another_drivers_cache_is_named_and_left_alone(self):
        self.write("theirs.bin", NVIDIA)
        for command in [["list"], ["show"], ["verify"], ["diff", "ab.bin"]]:
            out = self.scoria("cache", *command, "theirs.bin", code=1).stdout
            self.assertIn("written by NVIDIA: vendor 0x10de, device 0x2204, UUID " + "ab" * 16, out)
        self.assertEqual(self.json("cache", "list", "theirs.bin", code=1)["verdict"], "other_driver")
        self.assert_refused("NVIDIA", "cache", "prune", "theirs.bin", "--max-size", "1")
        self.assert_refused("NVIDIA", "cache", "merge", "ab.bin", "-o", "theirs.bin")
        self.assertEqual(self.read("theirs.bin"), NVIDIA)

    def test_diff_names_the_fields_and_compares_statistics(self):
        self.assertIn("2 the same, 0 changed", self.scoria("cache", "diff", "ab.bin", "ab.bin").stdout)
        self.make("new.bin", "a.comp", "--subgroup-size", "64")
        self.assertIn("subgroup_size: 8 -> 64", self.scoria("cache", "diff", "ab.bin", "new.bin", code=1).stdout)
        diff = self.json("cache", "diff", "ab.bin", "new.bin", code=1)
        self.assertEqual(diff["changed"][0]["fields"], [{"name": "subgroup_size", "before": "8", "after": "64"}])
        self.assertEqual([entry["source_name"] for entry in diff["removed"]], ["b.comp"])

        self.write("a.comp", SCALE.replace("FACTOR;", "sin(values[0]);"))
        self.make("longer.bin", "a.comp")
        [pair] = self.json("cache", "diff", "ab.bin", "longer.bin", code=1)["changed"]
        [growth] = [change for change in pair["statistics"] if change["name"] == "instructions"]
        self.assertGreater(growth["after"], growth["before"])

    def test_diff_sees_that_only_debug_information_changed(self):
        self.write("a.comp", SCALE + "// A remark.\n")
        self.make("new.bin", "a.comp", "b.comp")
        out = self.scoria("cache", "diff", "ab.bin", "new.bin", code=1).stdout
        self.assertIn("only debug information differs", out)
        self.assertIn("1 the same, 1 changed, 0 added, 0 removed", out)

    def test_merge_gives_the_same_bytes_by_any_route(self):
        self.make("a.bin", "a.comp")
        self.make("b.bin", "b.comp")
        self.scoria("cache", "merge", "b.bin", "a.bin", "b.bin", "-o", "folder/")
        self.assertEqual(self.json("cache", "merge", "folder", "-o", "joined.bin")["entry_count"], 2)
        self.scoria("cache", "merge", "b.bin", "-o", "a.bin")
        self.assertEqual(self.read("joined.bin"), self.read("ab.bin"))
        self.assertEqual(self.read("a.bin"), self.read("ab.bin"))

    def test_merge_writes_nothing_on_bad_input(self):
        self.make("out.bin", "a.comp", "--subgroup-size", "16")
        self.damage_last_entry("ab.bin")
        before = self.read("out.bin"), sorted(self.folder.iterdir())
        for bad, cause in [("ab.bin", "--skip-damaged"), ("a.comp", "header"), ("absent.bin", "absent.bin")]:
            self.assert_refused(cause, "cache", "merge", bad, "-o", "out.bin")
            self.assertEqual((self.read("out.bin"), sorted(self.folder.iterdir())), before)
        self.scoria("cache", "merge", "ab.bin", "-o", "out.bin", "--skip-damaged")
        self.assertEqual(len(self.names("out.bin")), 2)

    def test_prune_removes_damage_and_other_builds_from_files_and_folders(self):
        for cache in ["mixed.bin", "mixed/"]:
            shutil.copy(OTHER_BUILD, self.folder / "old.bin")
            total = self.json("cache", "merge", "old.bin", "ab.bin", "-o", cache)["entry_count"]
            self.assertEqual(self.json("cache", "prune", cache, "--other-builds", "--dry-run")["removed"], total - 2)
            self.assertEqual(self.json("cache", "list", cache)["from_other_builds"], total - 2)
            self.scoria("cache", "prune", cache, "--other-builds")
            self.assertEqual(self.names(cache), ["a.comp", "b.comp"])
        self.assertEqual(self.read("mixed.bin"), self.read("ab.bin"))
        self.damage_last_entry("ab.bin")
        self.assertEqual(self.json("cache", "prune", "ab.bin")["damaged"], 1)
        self.assertEqual(len(self.names("ab.bin")), 1)

    def test_prune_meets_a_size_and_an_age(self):
        self.scoria("cache", "merge", "ab.bin", "-o", "folder/")
        size = len(self.read("ab.bin"))
        self.assertEqual(self.json("cache", "prune", "ab.bin", "--max-size", str(size))["kept"], 2)
        self.assertEqual(self.json("cache", "prune", "ab.bin", "--max-size", str(size - 1))["kept"], 1)
        self.assertLess(len(self.read("ab.bin")), size)
        self.assert_refused("needs a folder", "cache", "prune", "ab.bin", "--unused-days", "1")
        self.assert_refused("is not a size", "cache", "prune", "ab.bin", "--max-size", "big")

        [old, recent] = [entry["id"] for entry in self.json("cache", "list", "folder")["entries"]]
        [path] = self.folder.glob(f"folder/**/*{old[2:]}*")
        os.utime(path, (time.time() - 3 * 86400,) * 2)
        self.scoria("cache", "prune", "folder", "--unused-days", "2")
        self.assertEqual([entry["id"] for entry in self.json("cache", "list", "folder")["entries"]], [recent])

    def test_names_stay_text(self):
        self.write(ODD_NAME, SCALE)
        self.make("odd.bin", ODD_NAME)
        for command, code in [(["list"], 0), (["show"], 0), (["diff", "ab.bin"], 1)]:
            out = self.scoria("cache", *command, "odd.bin", code=code).stdout
            self.assertIn(ODD_NAME_PRINTED, out)
            self.assertNotIn("\x1b", out)
        self.assertEqual(self.names("odd.bin"), [ODD_NAME_IN_JSON])
